package dev.warpsweep.model.sm;

import dev.warpsweep.trace.BlockRun;

/** A block that has been read from the trace and not started yet, with its part of the sample. */
record PendingBlock(BlockRun run, long number, int part) {}
