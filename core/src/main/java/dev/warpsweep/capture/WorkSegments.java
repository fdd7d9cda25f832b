package dev.warpsweep.capture;

import dev.warpsweep.capture.program.BlockRange;
import dev.warpsweep.capture.program.BlockSurvey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Cuts a range of blocks where their work changes, as scouts find it: single blocks that are run
 * but not recorded. There is one at a random place in each of many equal intervals, so a band of
 * heavy blocks that is two intervals wide cannot be missed.
 */
final class WorkSegments {
  private static final int MOST_SEGMENTS = 8;
  private static final int EDGE_SCOUTS = 16;

  /**
   * A change counts if it shifts this share of all the work, and is more than chance would give.
   */
  private static final double LEAST_SHIFT = 0.01;

  private static final double CHANCE_DEVIATIONS = 1.5;

  private final BlockRange range;
  private final long[] scouts;
  private final long[] work;
  private final double total;

  /** How much neighbouring scouts differ, as a standard deviation. */
  private final double noise;

  /** The scouts at which a segment starts, and their number at the end. */
  private final TreeSet<Integer> cuts = new TreeSet<>();

  private WorkSegments(BlockRange range, long[] scouts, long[] work) {
    this.range = range;
    this.scouts = scouts;
    this.work = work;
    total = (double) Arrays.stream(work).sum();
    noise =
        0.89
            * IntStream.range(1, work.length)
                .mapToLong(at -> Math.abs(work[at] - work[at - 1]))
                .average()
                .orElse(0);
    cuts.addAll(List.of(0, work.length));
    while (cuts.size() <= MOST_SEGMENTS && cutOnce()) {
      // Each cut may show the next.
    }
  }

  /** Empty if the survey cannot run blocks out of turn. */
  static Optional<WorkSegments> of(BlockRange range, int scoutCount, BlockSurvey survey) {
    long[] scouts = spread(range, scoutCount);
    return survey.workOf(scouts).map(work -> new WorkSegments(range, scouts, work));
  }

  /** In order. More scouts find each edge between the two that it lies between. */
  List<BlockRange> ranges(BlockSurvey survey) {
    List<BlockRange> segments = new ArrayList<>();
    long first = range.first();
    for (int cut : cuts.subSet(1, work.length)) {
      long[] between = spread(new BlockRange(scouts[cut - 1], scouts[cut]), EDGE_SCOUTS);
      double before = mean(Objects.requireNonNull(cuts.lower(cut)), cut);
      double after = mean(cut, Objects.requireNonNull(cuts.higher(cut)));
      long likeBefore =
          Arrays.stream(survey.workOf(between).orElseThrow())
              .filter(each -> Math.abs((double) each - before) <= Math.abs((double) each - after))
              .count();
      long end = scouts[cut - 1] + (scouts[cut] - scouts[cut - 1]) * likeBefore / between.length;
      segments.add(new BlockRange(first, end));
      first = end;
    }
    segments.add(new BlockRange(first, range.end()));
    return segments.stream().filter(segment -> segment.blocks() > 0).toList();
  }

  /**
   * The block in the middle half of a segment that does most nearly its mean work. Where the work
   * rises and falls within the segment, the very middle could be a peak.
   */
  long typicalBlock(BlockRange segment) {
    long middle = (segment.first() + segment.end()) / 2;
    List<Integer> own =
        IntStream.range(0, scouts.length)
            .filter(at -> scouts[at] >= segment.first() && scouts[at] < segment.end())
            .boxed()
            .toList();
    double mean = own.stream().mapToLong(at -> work[at]).average().orElse(0);
    return own.stream()
        .filter(at -> Math.abs(scouts[at] - middle) <= segment.blocks() / 4)
        .min(
            Comparator.comparingDouble((Integer at) -> Math.abs((double) work[at] - mean))
                .thenComparingLong(at -> Math.abs(scouts[at] - middle)))
        .map(at -> scouts[at])
        .orElse(middle);
  }

  /** Whether the work is even, and some blocks do as much on average as all. */
  boolean areAllLike(BlockRange some, BlockSurvey survey) {
    if (cuts.size() > 2) {
      return false;
    }
    long[] own = survey.workOf(spread(some, 2 * EDGE_SCOUTS)).orElseThrow();
    double gap = Math.abs(Arrays.stream(own).average().orElseThrow() - mean(0, work.length));
    return gap <= LEAST_SHIFT * mean(0, work.length) + 2 * noise / Math.sqrt(own.length);
  }

  /** Cuts where the sum of the work strays furthest from that of its segment's mean. */
  private boolean cutOnce() {
    double furthest = LEAST_SHIFT * total;
    int best = 0;
    for (int from : cuts.headSet(work.length)) {
      int to = Objects.requireNonNull(cuts.higher(from));
      double mean = mean(from, to);
      double stray = 0;
      for (int at = from; at + 1 < to; at++) {
        stray += (double) work[at] - mean;
        if (Math.abs(stray)
            > Math.max(furthest, CHANCE_DEVIATIONS * noise * Math.sqrt(to - from))) {
          furthest = Math.abs(stray);
          best = at + 1;
        }
      }
    }
    return cuts.add(best);
  }

  private double mean(int from, int to) {
    return Arrays.stream(work, from, to).average().orElseThrow();
  }

  private static long[] spread(BlockRange over, int most) {
    long count = Math.min(most, over.blocks());
    SplittableRandom jitter = new SplittableRandom(0);
    return LongStream.range(0, count)
        .map(
            at ->
                over.first()
                    + jitter.nextLong(over.blocks() * at / count, over.blocks() * (at + 1) / count))
        .toArray();
  }
}
