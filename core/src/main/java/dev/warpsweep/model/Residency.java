package dev.warpsweep.model;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.trace.Launch;
import java.util.Locale;
import java.util.Optional;

/** Checks that a GPU holds as many blocks at once as a launch needs, or was traced with. */
final class Residency {
  private Residency() {}

  static Optional<String> obstacle(Launch launch, Architecture gpu) {
    long blocks = launch.grid().count();
    long places = (long) gpu.sms() * Occupancies.of(launch, gpu).blocksPerSm();
    long room = places - places % launch.cluster().count();
    if (launch.cooperative() && blocks > room) {
      return Optional.of(
          String.format(
              Locale.ROOT,
              "a cooperative launch needs all its %,d blocks at once, and this GPU holds %,d",
              blocks,
              room));
    } else if (launch.dependsOnResidency() && launch.residentBlocks() != Math.min(blocks, room)) {
      return Optional.of(
          String.format(
              Locale.ROOT,
              "its blocks talk through memory and were traced %,d at once, but this GPU holds %,d; sweep the workload, or capture it for this GPU alone",
              launch.residentBlocks(),
              room));
    }
    return Optional.empty();
  }
}
