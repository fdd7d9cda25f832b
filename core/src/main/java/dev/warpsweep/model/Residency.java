package dev.warpsweep.model;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.isa.sass.Feature;
import dev.warpsweep.model.common.LaunchSetup;
import dev.warpsweep.trace.Launch;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Checks that a GPU holds as many blocks at once as a launch needs, or was traced with. */
final class Residency {
  private static final int LARGEST_CLUSTER = 16;

  private Residency() {}

  static Optional<String> obstacle(Launch launch, Architecture gpu) {
    long size = launch.cluster().count();
    if (size > 1 && !Feature.CLUSTERS.existsOn(gpu.capability())) {
      return Optional.of(
          "is launched in clusters, but sm_%d lacks %s"
              .formatted(gpu.capability(), Feature.CLUSTERS.description()));
    }
    long held = blocksInGpcs(launch, gpu);
    if (held == 0) {
      return Optional.of("its clusters of %d blocks fit in no GPC of this GPU".formatted(size));
    }
    long blocks = launch.grid().count();
    long places = (long) gpu.sms() * Occupancies.of(launch, gpu).blocksPerSm();
    long room = places - places % size;
    if (launch.cooperative() && blocks > held) {
      return Optional.of(
          String.format(
              Locale.ROOT,
              "a cooperative launch needs all its %,d blocks at once, and this GPU holds %,d",
              blocks,
              held));
    } else if (launch.dependsOnResidency() && launch.residentBlocks() != Math.min(blocks, room)) {
      return Optional.of(
          String.format(
              Locale.ROOT,
              "its blocks talk through memory and were traced %,d at once, but this GPU holds %,d; sweep the workload, or capture or record it for this GPU alone",
              launch.residentBlocks(),
              room));
    }
    return Optional.empty();
  }

  /** The blocks of a cluster need different SMs of one GPC. */
  private static long blocksInGpcs(Launch launch, Architecture gpu) {
    long size = launch.cluster().count();
    int blocksPerSm = Occupancies.of(launch, gpu).blocksPerSm();
    long[] sms = new long[gpu.whole(Key.SM_GPCS)];
    IntStream.range(0, gpu.sms()).forEach(sm -> sms[LaunchSetup.gpcOf(sm, gpu, launch)]++);
    return Arrays.stream(sms)
        .filter(count -> size <= Math.min(count, LARGEST_CLUSTER))
        .map(count -> count * blocksPerSm / size * size)
        .sum();
  }
}
