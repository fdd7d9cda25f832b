package dev.warpsweep.capture.instrument;

import dev.warpsweep.capture.instrument.lower.WarpLog;
import dev.warpsweep.capture.program.BlockRange;
import java.util.List;

/** Takes the warps' logs of one launch. Its methods may throw, which ends the execution. */
public interface Recording {
  /** The blocks wanted, in rising order. */
  List<BlockRange> ranges();

  /**
   * Starts the next part. Parts are started in the order of their blocks, and may then be filled at
   * the same time, each on one thread. Warps share storage only within a part, so few are best.
   */
  Part nextPart();

  /** Takes whole blocks in rising order. */
  interface Part {
    /**
     * The log of a warp of the current block: the same object each time, cleared between blocks.
     */
    WarpLog warp(int warpInBlock);

    void endBlock(long linearBlock);

    /** Call it after the part's last block, and not after a fault. */
    void finish();
  }
}
