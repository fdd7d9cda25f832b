package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.state.LaneFault;
import dev.warpsweep.capture.execute.state.WarpState;
import dev.warpsweep.capture.program.ConstantBanks;

/** Loads from a constant bank at an offset that is in a register. */
public final class ConstantLoad extends MicroOp {
  private final int bank;
  private final int offset;
  private final int bytes;

  public ConstantLoad(int result, int bank, int index, int offset, int bytes) {
    super(new int[] {index}, result);
    this.bank = bank;
    this.offset = offset;
    this.bytes = bytes;
  }

  @Override
  public void run(WarpState warp, int lanes) {
    ConstantBanks banks = warp.launch.banks;
    for (int left = lanes; left != 0; left &= left - 1) {
      int lane = Lanes.first(left);
      long address = (long) warp.rows[reads[0]][lane] + offset;
      if (!banks.knows(bank, address)) {
        throw new LaneFault(lane, ConstantBanks.unknownWord(address));
      }
      warp.rows[writes[0]][lane] = banks.read(bank, address, bytes);
    }
  }
}
