package dev.warpsweep.trace;

import java.io.Serializable;

/** What a kernel takes of an SM, as the assembler reports it for the trace's target. */
public record Resources(int registers, int staticSharedBytes, int localBytes, int barriers)
    implements Serializable {}
