package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.capture.execute.affine.IndexBox;
import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.memory.StoreUse;
import dev.warpsweep.capture.execute.state.WarpState;
import dev.warpsweep.trace.Generic;
import dev.warpsweep.trace.Space;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves the values of the {@link MemoryRequest} before it. It runs only if a value that it loads
 * steers, or if one that it stores is known to.
 */
public abstract class DataMove extends MicroOp {
  /** The request whose memory it reads, and the one whose memory it writes. */
  public final @Nullable MemoryRequest source;

  public final @Nullable MemoryRequest target;

  DataMove(
      @Nullable MemoryRequest source, @Nullable MemoryRequest target, int[] data, int... results) {
    super(
        Stream.of(source, target)
            .filter(Objects::nonNull)
            .map(request -> request.reads)
            .reduce(data, DataMove::joined),
        results);
    this.source = source;
    this.target = target;
  }

  /** Runs it for at least one lane. */
  abstract void move(WarpState warp, int lanes);

  @Override
  public final void run(WarpState warp, int lanes) {
    if (lanes != 0) {
      move(warp, lanes);
    }
  }

  /** A store that steers must be made in every trip, and in every block if it is global. */
  @Override
  public void derive(WarpState warp, int lanes) {
    super.derive(warp, lanes);
    if (target != null && lanes != 0) {
      boolean global = false;
      for (int left = lanes; left != 0; left &= left - 1) {
        global |= Generic.spaceOf(warp.addresses[Lanes.first(left)]) == Space.GLOBAL;
      }
      warp.launch.box.close(global ? IndexBox.ALL : IndexBox.TRIPS);
    }
  }

  @Override
  public boolean isEssential() {
    return target != null && Objects.requireNonNull(target.store).reach() != StoreUse.Reach.NOWHERE;
  }

  @Override
  public boolean isPure() {
    return false;
  }

  static int[] joined(int[] first, int[] second) {
    return IntStream.concat(Arrays.stream(first), Arrays.stream(second)).toArray();
  }
}
