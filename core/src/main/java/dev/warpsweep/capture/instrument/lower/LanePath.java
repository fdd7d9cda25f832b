package dev.warpsweep.capture.instrument.lower;

import com.carrotsearch.hppc.IntArrayList;
import dev.warpsweep.isa.ptx.MemorySite;
import dev.warpsweep.trace.Access;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Lanes of one warp that logged the same path: their way through the machine code, and the logged
 * access behind each site on it. No logged access may be used twice, and none may be left over.
 */
final class LanePath {
  static final int NO_ACCESS = -1;

  final int mask;
  final int[] runs;

  /** For each site of those runs in turn, the number of an access in the warp's log. */
  final IntArrayList accesses = new IntArrayList();

  private final Lowering lowering;

  // When the lanes entered each PTX block, and made each site's accesses: places in the warp's log.
  private final IntArrayList[] entries;
  private final IntArrayList[] accessTimes;
  private final IntArrayList[] accessNumbers;

  LanePath(Lowering lowering, IntArrayList log, int mask) {
    this.lowering = lowering;
    this.mask = mask;
    entries = lists(lowering.ptx.blocks().size());
    accessTimes = lists(lowering.ptx.sites().size());
    accessNumbers = lists(accessTimes.length);
    runs = PathParser.parse(lowering.machine, lowering.landmarks, read(log));
    deal();
  }

  /** Returns the landmarks that the lanes entered. */
  private IntArrayList read(IntArrayList log) {
    IntArrayList landmarks = new IntArrayList();
    for (int at = 0, access = 0; at < log.size(); at += 2) {
      int what = log.get(at);
      boolean mine = (log.get(at + 1) & mask) != 0;
      if (mine && what < 0) {
        accessTimes[~what].add(at);
        accessNumbers[~what].add(access);
      } else if (mine) {
        entries[what].add(at);
        if (lowering.landmarks.has(what)) {
          landmarks.add(what);
        }
      }
      access += what < 0 ? 1 : 0;
    }
    return landmarks;
  }

  /** The machine sites of one PTX site take turns at its accesses. */
  private void deal() {
    int[] turns = new int[accessTimes.length];
    Arrays.stream(runs).forEach(run -> addTurns(run, turns));
    int[][] byTurn = new int[turns.length][];
    lowering.boundSites.stream().forEach(source -> byTurn[source] = byTurn(source, turns[source]));
    Arrays.fill(turns, 0);
    for (int run : runs) {
      int access = NO_ACCESS;
      for (int site = lowering.firstSite(run); site < lowering.endSite(run); site++) {
        if (lowering.turns[site] > 0) {
          Binding binding = lowering.bindings[site];
          int source = binding.source().index();
          access = byTurn[source][turns[source] + lowering.earlierTurns[site]];
          NotLowerable.unless(
              access != NO_ACCESS || binding.isOptional(),
              "a lane makes an access that it did not log");
        }
        accesses.add(access);
      }
      addTurns(run, turns);
    }
  }

  private void addTurns(int run, int[] turns) {
    for (int site = lowering.firstSite(run); site < lowering.endSite(run); site++) {
      if (lowering.turns[site] > 0) {
        turns[lowering.bindings[site].source().index()] += lowering.turns[site];
      }
    }
  }

  /**
   * A predicated site has turns without an access. It has one for each pass through the block whose
   * branch became its guard, and that pass shows whether the access was made.
   */
  private int[] byTurn(int source, int turns) {
    IntArrayList numbers = accessNumbers[source];
    if (numbers.size() == turns) {
      return numbers.toArray();
    }
    int[] byTurn = new int[turns];
    Arrays.fill(byTurn, NO_ACCESS);
    MemorySite site = lowering.ptx.sites().get(source);
    // The assembler may move a load past a branch, to the only side that uses its value.
    if (numbers.isEmpty() || (turns == 0 && site.access() == Access.LOAD)) {
      return byTurn;
    }
    String lost = "a logged access has no place in the machine code";
    IntArrayList passes =
        lowering
            .flow
            .withDominators(site.block())
            .mapToObj(block -> entries[block])
            .filter(times -> times.size() == turns)
            .findFirst()
            .orElseThrow(() -> new NotLowerable(lost));
    for (int at = 0; at < numbers.size(); at++) {
      int turn = ~Arrays.binarySearch(passes.buffer, 0, turns, accessTimes[source].get(at)) - 1;
      NotLowerable.unless(byTurn[turn] == NO_ACCESS, lost);
      byTurn[turn] = numbers.get(at);
    }
    return byTurn;
  }

  private static IntArrayList[] lists(int count) {
    return Stream.generate(IntArrayList::new).limit(count).toArray(IntArrayList[]::new);
  }
}
