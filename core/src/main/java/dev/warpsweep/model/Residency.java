package dev.warpsweep.model;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Trace;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Checks that a GPU holds all the blocks that a launch needs to have running at once. */
final class Residency {
  private Residency() {}

  static Optional<String> obstacle(Trace trace, int number, Architecture gpu) {
    Launch launch = trace.manifest().launches().get(number);
    long room = (long) gpu.sms() * Occupancies.of(launch, gpu).blocksPerSm();
    long blocks = launch.grid().count();
    long needed = launch.cooperative() ? blocks : Math.min(blocks, launch.residentBlocks());
    if (needed <= room || !(launch.cooperative() || waits(trace, number))) {
      return Optional.empty();
    }
    return Optional.of(
        String.format(
            Locale.ROOT,
            "%s %,d blocks at once, and this GPU holds %,d",
            launch.cooperative()
                ? "a cooperative launch needs all its"
                : "its warps wait for one another, as traced with",
            needed,
            room));
  }

  private static boolean waits(Trace trace, int launch) {
    List<Site> sites = trace.code(launch).sites();
    if (sites.stream().noneMatch(site -> site.access() == Access.WAIT)) {
      return false;
    }
    boolean[] found = {false};
    for (Iterator<Chunk> chunks = trace.chunks(launch); !found[0] && chunks.hasNext(); ) {
      chunks
          .next()
          .forEachScript(
              (script, warps) ->
                  script.forEachRequest(
                      (site, lanes, times) -> found[0] |= sites.get(site).access() == Access.WAIT));
    }
    return found[0];
  }
}
