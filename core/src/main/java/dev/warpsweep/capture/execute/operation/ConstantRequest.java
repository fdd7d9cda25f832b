package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.affine.Strides;
import dev.warpsweep.capture.execute.state.LaneFault;
import dev.warpsweep.capture.execute.state.WarpState;
import dev.warpsweep.capture.program.ConstantBanks;
import dev.warpsweep.capture.program.KernelFault;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.CacheOperator;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.SourceLine;
import dev.warpsweep.trace.Space;
import java.util.List;

/** Records a load from constant memory whose address is in a register. */
public final class ConstantRequest extends Requester {
  private final int bank;
  private final long offset;
  private final int widthBytes;
  private LanePattern last = LanePattern.EMPTY;

  public ConstantRequest(int bank, int index, long offset, int widthBytes) {
    super(index);
    this.bank = bank;
    this.offset = offset;
    this.widthBytes = widthBytes;
  }

  @Override
  public List<Site> sites(SourceLine source) {
    return List.of(
        new Site(
            Space.CONSTANT, Access.LOAD, widthBytes, CacheOperator.ALL, Site.Origin.PLAIN, source));
  }

  @Override
  public void run(WarpState warp, int lanes) {
    ConstantBanks banks = warp.launch.banks;
    int[] index = warp.rows[reads[0]];
    int inTrace = 0;
    for (int left = lanes; left != 0; left &= left - 1) {
      int lane = Lanes.first(left);
      long address = index[lane] + offset;
      warp.addresses[lane] = address + banks.startInTrace(bank);
      boolean inside = address >= 0 && address + widthBytes <= banks.bytes(bank);
      if (!inside || address % widthBytes != 0) {
        String place = KernelFault.place(List.of(), Space.CONSTANT, warp.addresses[lane]);
        throw new LaneFault(
            lane,
            inside
                ? KernelFault.misaligned(Access.LOAD, widthBytes, place)
                : KernelFault.outOfBounds(Access.LOAD, widthBytes, place));
      }
      // What the driver keeps before the parameters has no place in a trace.
      inTrace |= banks.isDrivers(bank, address) ? 0 : 1 << lane;
    }
    last = last.describes(inTrace, warp.addresses) ? last : LanePattern.of(inTrace, warp.addresses);
    warp.output.request(last, inTrace == 0 ? 0 : warp.addresses[Lanes.first(inTrace)]);
  }

  @Override
  public void derive(WarpState warp, int lanes) {
    if (lanes == 0) {
      return;
    }
    Strides strides = warp.strides;
    ConstantBanks banks = warp.launch.banks;
    int first = Lanes.first(lanes);
    for (int left = strides.dimensionsOf(reads[0]); left != 0; left &= left - 1) {
      int dimension = Integer.numberOfTrailingZeros(left);
      int[] stride = strides.along(dimension, reads[0]);
      boolean alike = Lanes.holding(stride[first], stride, lanes) == lanes;
      strides.box.close(alike && stride[first] % widthBytes == 0 ? 0 : 1 << dimension);
    }
    long[] slopes = strides.slopes(reads[0], first, 1);
    for (int left = lanes; left != 0; left &= left - 1) {
      long address = warp.rows[reads[0]][Lanes.first(left)] + offset;
      long above = banks.isDrivers(bank, address) ? 0 : banks.bytes(bank) - widthBytes - address;
      strides.box.limit(
          slopes, Math.max(0, address - banks.firstOwnByte(bank)), Math.max(0, above));
    }
    strides.sites.note(firstSite, slopes);
  }
}
