package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.state.LaneFault;
import dev.warpsweep.capture.execute.state.WarpState;
import java.util.Arrays;

/** An operation that looks across a warp's lanes or at its surroundings, given as a function. */
public final class WarpAction extends MicroOp {
  private final Body body;
  private final Kind kind;

  /** What it does, for at least one lane. */
  public interface Body {
    void run(WarpState warp, int lanes);
  }

  /** What the rest of the executor may assume. */
  public enum Kind {
    /** Its result follows from its operands. */
    PURE,
    /** It needs every lane that it names to be on the same path. */
    COLLECTIVE,
    /** Its result cannot be computed, so running it refuses the variant. */
    REFUSED,
    /** It must run for its effect. */
    EFFECT
  }

  public WarpAction(Kind kind, int[] reads, int[] writes, Body body) {
    super(reads, writes);
    this.kind = kind;
    this.body = body;
  }

  /** Gives one word for the whole warp. */
  public interface Word {
    int of(WarpState warp, int lanes);
  }

  /** An operation that puts one word in all lanes of a register. */
  public static WarpAction filling(Kind kind, int[] reads, int result, Word word) {
    return new WarpAction(
        kind,
        reads,
        new int[] {result},
        (warp, lanes) -> Arrays.fill(warp.rows[result], word.of(warp, lanes)));
  }

  @Override
  public void run(WarpState warp, int lanes) {
    if (lanes != 0) {
      if (kind == Kind.COLLECTIVE && (warp.splitLanes & lanes) != 0) {
        throw new LaneFault(
            Lanes.first(lanes),
            "shuffles or votes with lanes that are on another path, which warpsweep cannot follow where the result steers");
      }
      body.run(warp, lanes);
    }
  }

  public boolean isRefused() {
    return kind == Kind.REFUSED;
  }

  @Override
  public boolean isEssential() {
    return kind == Kind.EFFECT;
  }
}
