package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.capture.execute.affine.IndexBox;
import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.affine.Strides;
import dev.warpsweep.capture.execute.memory.AddressRange;
import dev.warpsweep.capture.execute.state.LaneFault;
import dev.warpsweep.capture.execute.state.WarpState;
import dev.warpsweep.capture.program.KernelFault;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.SourceLine;
import dev.warpsweep.trace.Space;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * An instruction of the asynchronous hardware. The trace gets each of its numbers as an operand.
 */
public abstract class AsyncRequest extends Requester {
  /** Stands for the register of a value that is the same throughout the box. */
  static final int STILL = -1;

  /** What {@link #record} takes, by lane. */
  final long[] values = new long[Lanes.COUNT];

  private final LanePattern[] patterns;

  AsyncRequest(int sites, int... reads) {
    super(reads);
    patterns = new LanePattern[sites];
    Arrays.fill(patterns, LanePattern.EMPTY);
    mayWait = true;
  }

  /** Records a request for each site, in order. There is at least one lane. */
  abstract void execute(WarpState warp, int lanes);

  @Override
  public List<Site> sites(SourceLine source) {
    return Collections.nCopies(patterns.length, Site.operand(Access.VALUE, source));
  }

  @Override
  public boolean mustWait(WarpState warp, int lanes) {
    return lanes != 0 && warp.launch.holdsWaits && !warp.block.hasCaughtUpWith(warp);
  }

  /** The work is done as each operand is recorded. */
  @Override
  public final void derive(WarpState warp, int lanes) {}

  @Override
  public final void run(WarpState warp, int lanes) {
    if (lanes == 0) {
      recordNothing(warp);
      return;
    } else if (warp.launch.holdsWaits) {
      fixOperands(warp, lanes);
      warp.launch.memoryVersion++;
    }
    execute(warp, uniform ? 1 : lanes);
  }

  /** What changes the state of the block must be done in every trip, and alike in every block. */
  final void fixOperands(WarpState warp, int lanes) {
    warp.launch.box.close(IndexBox.TRIPS);
    for (int register : reads) {
      warp.strides.fix(register, lanes);
    }
  }

  final void recordNothing(WarpState warp) {
    for (int site = 0; site < patterns.length; site++) {
      warp.output.request(LanePattern.EMPTY, 0);
    }
  }

  /** Records a register as it is. */
  final void recordWord(WarpState warp, int site, int lanes, int register) {
    for (int left = lanes; left != 0; left &= left - 1) {
      values[Lanes.first(left)] = Integer.toUnsignedLong(warp.rows[register][Lanes.first(left)]);
    }
    warp.strides.keepFromWrapping(register, warp.rows[register], lanes, false);
    record(warp, site, lanes, register);
  }

  /** Records a value of the first lane that is the same throughout the box. */
  final void recordValue(WarpState warp, int site, long value) {
    values[0] = value;
    record(warp, site, 1, STILL);
  }

  /**
   * Checks and records the address of an mbarrier, and leaves it in {@link WarpState#addresses}.
   */
  final void recordBarrier(WarpState warp, int site, int lanes, int register) {
    int[] row = warp.rows[register];
    boolean moves = warp.strides.dimensionsOf(register) != 0;
    int last = -1;
    for (int left = lanes; left != 0; left &= left - 1) {
      int lane = Lanes.first(left);
      if (last < 0 || moves || row[lane] != row[last]) {
        warp.addresses[lane] =
            sharedAddress(warp, register, lane, Access.ATOMIC, Long.BYTES, Long.BYTES);
        values[lane] = warp.block.sharedAt(warp.addresses[lane]).inTrace(warp.addresses[lane]);
      } else {
        warp.addresses[lane] = warp.addresses[last];
        values[lane] = values[last];
      }
      last = lane;
    }
    record(warp, site, lanes, register);
  }

  /** Records {@link #values}, which move through the box as a register does. */
  final void record(WarpState warp, int site, int lanes, int register) {
    int first = Lanes.first(lanes);
    Strides strides = warp.strides;
    if (strides.box.open() != 0) {
      for (int left = register == STILL ? 0 : strides.dimensionsOf(register);
          left != 0;
          left &= left - 1) {
        int dimension = Integer.numberOfTrailingZeros(left);
        int[] stride = strides.along(dimension, register);
        strides.box.close(
            Lanes.holding(stride[first], stride, lanes) == lanes ? 0 : 1 << dimension);
      }
      strides.sites.note(
          firstSite + site, register == STILL ? Strides.FLAT : strides.slopes(register, first, 1));
    }
    request(warp, site, lanes);
  }

  final void request(WarpState warp, int site, int lanes) {
    if (!patterns[site].describes(lanes, values)) {
      patterns[site] = LanePattern.of(lanes, values);
    }
    warp.output.request(patterns[site], values[Lanes.first(lanes)]);
  }

  /** The generic address of some shared bytes, which stay in bounds throughout the box. */
  static long sharedAddress(
      WarpState warp, int register, int lane, Access access, int bytes, int alignment) {
    long address = warp.block.sharedAddress(warp.rows[register][lane], lane);
    AddressRange range = warp.block.sharedAt(address);
    boolean inside = bytes == 0 || range.allows(address, bytes);
    if (!inside || address % alignment != 0) {
      String place =
          KernelFault.place(List.of(), Space.SHARED, ((address + range.traceShift) << 40) >> 40);
      throw new LaneFault(
          lane,
          inside
              ? KernelFault.misaligned(access, bytes, place)
                  + ", expected a multiple of "
                  + alignment
              : KernelFault.outOfBounds(access, bytes, place));
    } else if (!range.spans(address, address + bytes)) {
      warp.strides.fix(register, 1 << lane);
    } else if (warp.strides.dimensionsOf(register) != 0) {
      keepWithin(
          warp.launch.box,
          warp.strides.slopes(register, lane, 1),
          range,
          address,
          bytes,
          alignment);
    }
    return address;
  }

  /** Narrows the box to where some bytes stay aligned and in their range. */
  static void keepWithin(
      IndexBox box, long[] slopes, AddressRange range, long address, int bytes, int alignment) {
    keepAligned(box, slopes, alignment);
    box.limit(slopes, address - range.start, range.end - address - bytes);
  }

  static void keepAligned(IndexBox box, long[] slopes, int alignment) {
    for (int dimension = 0; dimension < slopes.length; dimension++) {
      box.close(slopes[dimension] % alignment == 0 ? 0 : 1 << dimension);
    }
  }
}
