package dev.warpsweep.capture.instrument;

import dev.warpsweep.capture.program.BlockRange;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;

/** The block of device memory through which the host steers {@code logging.ptx}. */
final class Control {
  static final String NAME = "warpsweep_control";
  static final int BYTES = 112;

  // The offsets of its fields. These hold addresses.
  static final int REGIONS = 0;
  static final int USED_WORDS = 8;
  static final int STARTS = 16;
  static final int LOG = 24;
  static final int ADDRESSES = 56;
  static final int PARAMETERS = 96;

  private static final int FIRST_BLOCK = 32;
  private static final int BLOCKS = 40;
  private static final int SEARCH_STEP = 48;
  private static final int WARPS_PER_BLOCK = 52;
  private static final int FAULT_KIND = 64;
  private static final int FAULT_TAG = 68;
  private static final int FAULT_ADDRESS = 72;
  private static final int FAULT_BLOCK = 80;
  private static final int FAULT_THREAD = 88;
  private static final int WORD_LIMIT = 92;
  static final int PRINTS = 104;

  // The kinds of fault.
  static final int OUT_OF_BOUNDS = 1;
  static final int MISALIGNED = 2;
  static final int TOO_LONG = 3;
  static final int STOPPED = 4;

  /**
   * A warp that logs more than this, 1 GiB, is stopped. The executor tells whether it would have
   * ended.
   */
  static final int MAX_WARP_WORDS = 1 << 28;

  private final ByteBuffer bytes = ByteBuffer.allocate(BYTES).order(ByteOrder.LITTLE_ENDIAN);

  /** The first fault of a launch. The address is the real, generic one. */
  record Fault(int kind, int probe, long address, long block, int thread) {}

  Control(int warpsPerBlock) {
    bytes.putInt(WARPS_PER_BLOCK, warpsPerBlock);
  }

  static Optional<Fault> faultIn(ByteBuffer block) {
    int kind = block.getInt(FAULT_KIND);
    int probe = block.getInt(FAULT_TAG) >>> LogDecoder.PROBE_SHIFT;
    Fault fault =
        new Fault(
            kind,
            probe,
            block.getLong(FAULT_ADDRESS),
            block.getLong(FAULT_BLOCK),
            block.getInt(FAULT_THREAD));
    return kind == 0 ? Optional.empty() : Optional.of(fault);
  }

  Control address(int field, long address) {
    bytes.putLong(field, address);
    return this;
  }

  Control regions(long address, Regions regions) {
    bytes.putInt(SEARCH_STEP, regions.entries() / 2);
    return address(REGIONS, address);
  }

  /** The blocks that log. Their warps are numbered from the first in the tables. */
  Control logging(BlockRange blocks) {
    bytes.putLong(FIRST_BLOCK, blocks.first()).putLong(BLOCKS, blocks.blocks());
    return this;
  }

  Control wordLimit(int words) {
    bytes.putInt(WORD_LIMIT, words);
    return this;
  }

  Control prints(boolean prints) {
    bytes.putInt(PRINTS, prints ? 1 : 0);
    return this;
  }

  byte[] bytes() {
    return bytes.array();
  }
}
