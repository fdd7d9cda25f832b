package dev.warpsweep.capture.instrument;

import dev.warpsweep.trace.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * A buffer of the trace, and where it really is.
 *
 * @param index its place in the manifest
 * @param address what a kernel is passed: for an image, the handle of its object
 */
public record DeviceBuffer(Buffer buffer, int index, long address, @Nullable DeviceImage image) {}
