package dev.warpsweep.model.common;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.trace.BufferIndex;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Launch;
import org.jspecify.annotations.Nullable;

/** What is fixed for one launch on one GPU. {@code parts} is how many parts its sample has. */
public record LaunchSetup(
    int launchNumber,
    Launch launch,
    Code code,
    BufferIndex buffers,
    Clock clock,
    int blocksPerSm,
    int l1Sets,
    int parts,
    long startTick,
    @Nullable ReplayListener listener) {

  public Architecture gpu() {
    return clock.gpu();
  }

  public int sites() {
    return code.sites().size();
  }

  public int rowsPerPart() {
    return Tally.rowsPerPart(sites(), buffers);
  }

  public int segmentShift() {
    return Integer.numberOfTrailingZeros(gpu().requestBytes());
  }

  /** Pairs of SMs are dealt over the GPCs. */
  public int gpcOf(int sm) {
    return sm / 2 % gpu().whole(Key.SM_GPCS);
  }
}
