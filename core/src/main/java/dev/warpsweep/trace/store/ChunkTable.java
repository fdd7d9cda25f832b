package dev.warpsweep.trace.store;

import java.util.Locale;

/** The tables that have a row group for each chunk, unless the chunk has no rows for them. */
enum ChunkTable {
  BLOCKS,
  WARPS,
  ORIGINS,
  SCRIPTS,
  STEPS,
  REQUESTS,
  PATTERNS,
  LANES,
  // Versions 1 and 2 lack the rest.
  TEMPLATES,
  BLOCK_STRIDES,
  LOOPS,
  LOOP_STRIDES,
  PAGE_RANGES;

  boolean isInEveryVersion() {
    return compareTo(LANES) <= 0;
  }

  /** The name of the table, and of its count of rows in the table of chunks. */
  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
