package dev.warpsweep.model;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Launch;
import org.jspecify.annotations.Nullable;

/** What is fixed for one launch on one GPU. {@code parts} is how many parts its sample has. */
record Setup(
    int launchNumber,
    Launch launch,
    Code code,
    Buffers buffers,
    Clock clock,
    Schedule schedule,
    Occupancy occupancy,
    int parts,
    long startTick,
    @Nullable ReplayListener listener) {

  Architecture gpu() {
    return clock.gpu();
  }

  int sites() {
    return code.sites().size();
  }

  int rowsPerPart() {
    return Tally.rowsPerPart(sites(), buffers);
  }

  int l1Sets() {
    return Occupancies.l1Sets(gpu(), occupancy);
  }

  int segmentShift() {
    return Integer.numberOfTrailingZeros(gpu().requestBytes());
  }

  /** Pairs of SMs are dealt over the GPCs. */
  int clusterOf(int sm) {
    return sm / 2 % gpu().whole(Key.SM_CLUSTERS);
  }
}
