package dev.warpsweep.advice;

import dev.warpsweep.model.l1.Banks;
import dev.warpsweep.results.LineCost;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * {@code padBytes} more after each {@code rowBytes} of a shared array: its {@code ownRows}, or else
 * those of the banks.
 */
record Padding(
    Launch.Variable array, int elementBytes, int rowBytes, int padBytes, boolean ownRows) {
  private static final int BANK_ROW_BYTES = 128;
  private static final int LEAST_ROW_BYTES = 32;
  private static final int MOST_ROW_LENGTHS = 3;
  private static final int MOST_REQUESTS = 512;

  /** A padding must take away at least this share of the array's conflicts to be worth naming. */
  private static final double LEAST_RELIEF = 0.75;

  /**
   * The least padding that takes away the most conflicts, over all of a block's uses of the array.
   */
  static Optional<Padding> best(List<Case.Request> block, LineCost line, Launch launch) {
    List<Case.Request> conflicting =
        block.stream().filter(request -> line.covers(request.site())).toList();
    if (conflicting.isEmpty()) {
      return Optional.empty();
    }
    Launch.Variable array = arrayAt(conflicting.get(0).base(), launch.variables());
    List<Case.Request> all =
        block.stream()
            .filter(r -> r.site().space() == Space.SHARED && holds(array, r.base()))
            .toList();
    List<Case.Request> shuffled = new ArrayList<>(all);
    Collections.shuffle(shuffled, new Random(0));
    List<Case.Request> uses = shuffled.subList(0, Math.min(all.size(), MOST_REQUESTS));
    int narrowest = all.stream().mapToInt(use -> use.site().widthBytes()).min().orElseThrow();
    // Every access must stay aligned.
    int unit = all.stream().mapToInt(use -> use.site().widthBytes()).max().orElseThrow();
    Padding none = new Padding(array, narrowest, BANK_ROW_BYTES, 0, false);
    // The array's own rows are what a declaration can pad, so they come first.
    return none.search(uses, unit, rowLengths(conflicting, launch.block().x()), true)
        .or(() -> none.search(uses, unit, List.of(BANK_ROW_BYTES), false));
  }

  private Optional<Padding> search(
      List<Case.Request> uses, int unit, List<Integer> rowLengths, boolean own) {
    long before = conflicts(uses);
    long fewest = (long) ((1 - LEAST_RELIEF) * before) + 1;
    Padding best = null;
    for (int pad = unit; pad < BANK_ROW_BYTES && before > 0 && fewest > 0; pad += unit) {
      for (int row : rowLengths) {
        Padding padding = new Padding(array, elementBytes, row, pad, own);
        long conflicts = row % unit == 0 ? padding.conflicts(uses) : fewest;
        if (conflicts < fewest) {
          fewest = conflicts;
          best = padding;
        }
      }
    }
    return Optional.ofNullable(best);
  }

  int apply(Site site, int mask, long[] lanes) {
    for (int lane = 0; lane < lanes.length; lane++) {
      if (holds(array, lanes[lane])) {
        lanes[lane] += (long) ((int) (lanes[lane] - array.offset()) / rowBytes) * padBytes;
      }
    }
    return mask;
  }

  int addedBytes(int sharedBytes) {
    return (int) (Math.min(array.bytes(), sharedBytes) / rowBytes * padBytes);
  }

  private long conflicts(List<Case.Request> uses) {
    Banks banks = new Banks();
    long[] lanes = new long[LanePattern.LANES];
    long conflicts = 0;
    for (Case.Request use : uses) {
      use.pattern().addresses(use.base(), lanes);
      conflicts +=
          banks.conflicts(use.site(), lanes, apply(use.site(), use.pattern().mask(), lanes));
    }
    return conflicts;
  }

  /**
   * A trace has no types. But lanes that walk down a column lie a row apart, and those that walk
   * along a row jump to the next where threadIdx.x starts again.
   */
  private static List<Integer> rowLengths(List<Case.Request> conflicting, int blockWidth) {
    Map<Long, Integer> seen = new TreeMap<>();
    for (LanePattern pattern :
        conflicting.stream().map(Case.Request::pattern).distinct().limit(MOST_REQUESTS).toList()) {
      long[] steps = new long[pattern.activeLanes() - 1];
      Arrays.setAll(steps, rank -> pattern.offsetOfRank(rank + 1) - pattern.offsetOfRank(rank));
      long along =
          LongStream.of(steps).filter(step -> step >= 0 && step < LEAST_ROW_BYTES).min().orElse(0);
      LongStream.of(steps)
          .filter(step -> step > along)
          .map(step -> step + (blockWidth - 1) * along)
          .filter(row -> row >= LEAST_ROW_BYTES)
          .forEach(row -> seen.merge(row, 1, Integer::sum));
    }
    return seen.entrySet().stream()
        .sorted(Map.Entry.<Long, Integer>comparingByValue().reversed())
        .limit(MOST_ROW_LENGTHS)
        .map(step -> step.getKey().intValue())
        .toList();
  }

  /** Dynamic shared memory has no size, and an imported trace has no names. */
  private static Launch.Variable arrayAt(long address, List<Launch.Variable> variables) {
    Launch.Variable nearest =
        variables.stream()
            .filter(variable -> variable.space() == Space.SHARED && variable.offset() <= address)
            .max(Comparator.comparingLong(Launch.Variable::offset))
            .orElse(new Launch.Variable("the array", Space.SHARED, 0, 0));
    return holds(nearest, address)
        ? nearest
        : new Launch.Variable(nearest.name(), Space.SHARED, nearest.offset(), Integer.MAX_VALUE);
  }

  private static boolean holds(Launch.Variable array, long address) {
    return address >= array.offset() && address < array.offset() + array.bytes();
  }
}
