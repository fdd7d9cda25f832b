package dev.warpsweep.trace;

import java.io.Serializable;

/**
 * A transfer between the host and a buffer.
 *
 * @param beforeLaunch the launch that follows it; the number of launches if none does
 * @param buffer an index into {@link Manifest#buffers}
 */
public record Copy(int beforeLaunch, int buffer, long bytes, boolean toDevice, boolean pinned)
    implements Serializable {}
