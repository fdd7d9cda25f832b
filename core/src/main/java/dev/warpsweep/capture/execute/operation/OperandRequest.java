package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.affine.Strides;
import dev.warpsweep.capture.execute.state.WarpState;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.SourceLine;
import java.util.List;
import java.util.stream.IntStream;

/** Records the first lane's word of a register, which the replay needs to time the instruction. */
public final class OperandRequest extends Requester {
  private static final LanePattern[] ONE_LANE =
      IntStream.range(0, Lanes.COUNT)
          .mapToObj(lane -> new LanePattern(1 << lane, new long[1]))
          .toArray(LanePattern[]::new);

  /** Whether the value may move from block to block and from trip to trip. */
  private final boolean mayMove;

  /** A sleep between two polls is part of the wait, so its length is left out. */
  public boolean isLeftOut;

  public OperandRequest(int register, boolean mayMove) {
    super(register);
    this.mayMove = mayMove;
  }

  @Override
  public List<Site> sites(SourceLine source) {
    return List.of(Site.operand(Access.VALUE, source));
  }

  @Override
  public void run(WarpState warp, int lanes) {
    if (lanes == 0 || isLeftOut) {
      warp.output.request(LanePattern.EMPTY, 0);
    } else {
      int lane = Lanes.first(lanes);
      warp.output.request(ONE_LANE[lane], warp.rows[reads[0]][lane]);
    }
  }

  @Override
  public void derive(WarpState warp, int lanes) {
    if (lanes != 0 && !isLeftOut) {
      Strides strides = warp.strides;
      int first = Integer.lowestOneBit(lanes);
      strides.fix(reads[0], mayMove ? 0 : first);
      strides.keepFromWrapping(reads[0], warp.rows[reads[0]], first, true);
      strides.sites.note(firstSite, strides.slopes(reads[0], Lanes.first(lanes), 1));
    }
  }
}
