package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.capture.execute.affine.Strides;
import dev.warpsweep.capture.execute.memory.AddressRange;
import dev.warpsweep.capture.execute.memory.GlobalBuffer;
import dev.warpsweep.capture.execute.state.WarpState;
import dev.warpsweep.trace.Access;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A copy of consecutive bytes: {@code cp.async.bulk} and its reduction and prefetch. */
public final class BulkRequest extends CopyRequest {
  private final int low;
  private final int high;
  private final int size;

  /**
   * @param low the register with the global address's low word, or between blocks with the source
   * @param size the register with the number of bytes
   */
  public BulkRequest(Ends ends, int low, int high, int size) {
    super(ends, 1, low, high, size);
    this.low = low;
    this.high = high;
    this.size = size;
  }

  @Override
  void execute(WarpState warp, int lanes) {
    warp.strides.fix(size, lanes);
    int bytes = warp.rows[size][0];
    Access access = ends.global();
    long other =
        access == null
            ? sharedAddress(warp, low, 0, Access.LOAD, bytes, ALIGNMENT_BYTES)
            : LaneFormula.joined(warp.rows[low][0], warp.rows[high][0]);
    AddressRange range = warp.rangeAt(other);
    if (bytes == 0 || (access != null && !recordGlobal(warp, access, range, other, bytes))) {
      fixOperands(warp, lanes);
      recordNothing(warp);
      return;
    }
    long shared = recordSharedSide(warp, bytes, ALIGNMENT_BYTES);
    recordValue(warp, access == null ? 3 : 4, bytes);
    if (ends.fillsShared()) {
      noteSharedTarget(warp, shared, bytes);
    }
    if (movesData() && ends.fillsShared()) {
      beginMove(warp, Objects.requireNonNull(range), other, bytes);
      for (int at = 0; at < bytes; at++) {
        deliver(warp, shared + at, warp.read(other + at, 0, 1));
      }
    } else if (movesData()) {
      beginMove(warp, warp.block.sharedAt(shared), shared, bytes);
      for (int at = 0; at < bytes; at++) {
        warp.write(other + at, 0, 1, warp.read(shared + at, 0, 1));
      }
    }
    complete(warp, bytes);
  }

  /** Returns false for a prefetch that lies in no buffer, which does no harm. */
  private boolean recordGlobal(
      WarpState warp, Access access, @Nullable AddressRange range, long address, int bytes) {
    if (!(range instanceof GlobalBuffer) || !range.allows(address, bytes)) {
      if (store == null) {
        return false;
      }
      throw globalFault(warp, access, address, bytes, false);
    } else if (address % ALIGNMENT_BYTES != 0) {
      throw globalFault(warp, access, address, bytes, true);
    }
    Strides strides = warp.strides;
    strides.fix(high, 1);
    strides.keepFromWrapping(low, warp.rows[low], 1, false);
    long[] slopes = strides.slopes(low, 0, 1);
    keepWithin(strides.box, slopes, range, address, bytes, ALIGNMENT_BYTES);
    if (access.writes()) {
      noteTarget(warp, range, address, bytes, slopes);
    }
    values[0] = range.inTrace(address);
    record(warp, 0, 1, low);
    return true;
  }
}
