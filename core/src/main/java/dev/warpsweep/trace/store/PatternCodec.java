package dev.warpsweep.trace.store;

import dev.warpsweep.trace.LanePattern;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Lane patterns as two tables. Lanes count in their pattern's unit, the largest power of two that
 * divides all its offsets, and are stored as a running total so that Parquet bit-packs the steps.
 * The steps lead from each lane to the next. In a scattered pattern, where that takes a bit more a
 * lane, they are each lane's height above the lowest.
 */
record PatternCodec(int[] masks, int[] unitLog2, boolean[] scattered, long[] totals) {
  static PatternCodec encode(List<LanePattern> patterns) {
    int count = patterns.size();
    int[] masks = new int[count];
    int[] unitLog2 = new int[count];
    boolean[] scattered = new boolean[count];
    long[] totals = new long[patterns.stream().mapToInt(LanePattern::activeLanes).sum()];
    int filled = 0;
    long total = 0;
    for (int id = 0; id < count; id++) {
      LanePattern pattern = patterns.get(id);
      int lanes = pattern.activeLanes();
      long bits = 0;
      long lowest = 0;
      long highest = 0;
      long lowestStep = 0;
      long highestStep = 0;
      for (int rank = 1; rank < lanes; rank++) {
        long offset = pattern.offsetOfRank(rank);
        long step = offset - pattern.offsetOfRank(rank - 1);
        bits |= offset;
        lowest = Math.min(lowest, offset);
        highest = Math.max(highest, offset);
        lowestStep = Math.min(lowestStep, step);
        highestStep = Math.max(highestStep, step);
      }
      int shift = bits == 0 ? 0 : Long.numberOfTrailingZeros(bits);
      masks[id] = pattern.mask();
      unitLog2[id] = shift;
      scattered[id] =
          lanes > 16
              && lowestStep < 0
              && highestStep - lowestStep > highest - lowest
              && !alike(pattern, patterns.get(Math.max(0, id - 1)))
              && !alike(pattern, patterns.get((id + 1) % count));
      for (int rank = scattered[id] ? 0 : 1; rank < lanes; rank++) {
        long from = scattered[id] ? lowest : pattern.offsetOfRank(rank - 1);
        total += (pattern.offsetOfRank(rank) - from) >> shift;
        totals[filled++] = total;
      }
    }
    return new PatternCodec(masks, unitLog2, scattered, Arrays.copyOf(totals, filled));
  }

  /** Whether many of their steps are the same, which zstd gains more from than a bit a lane. */
  private static boolean alike(LanePattern pattern, LanePattern other) {
    int same = 0;
    for (int rank = 1; rank < Math.min(pattern.activeLanes(), other.activeLanes()); rank++) {
      long step = pattern.offsetOfRank(rank) - pattern.offsetOfRank(rank - 1);
      same += step == other.offsetOfRank(rank) - other.offsetOfRank(rank - 1) ? 1 : 0;
    }
    return 4 * same >= pattern.activeLanes();
  }

  List<LanePattern> decode() {
    List<LanePattern> patterns = new ArrayList<>(masks.length);
    int next = 0;
    long total = 0;
    for (int id = 0; id < masks.length; id++) {
      long[] offsets = new long[Integer.bitCount(masks[id])];
      int shift = Objects.checkIndex(unitLog2[id], Long.SIZE);
      if (scattered[id]) {
        long firstHeight = totals[next++] - total;
        for (int rank = 1; rank < offsets.length; rank++, next++) {
          offsets[rank] = (totals[next] - totals[next - 1] - firstHeight) << shift;
        }
      } else {
        for (int rank = 1; rank < offsets.length; rank++) {
          offsets[rank] = (totals[next++] - total) << shift;
        }
      }
      total = next == 0 ? 0 : totals[next - 1];
      Flaw.unless(
          (masks[id] == 0) == (id == EncodedChunk.EMPTY_PATTERN), "a misplaced empty pattern");
      patterns.add(masks[id] == 0 ? LanePattern.EMPTY : new LanePattern(masks[id], offsets));
    }
    Flaw.unless(next == totals.length && !patterns.isEmpty(), "lanes that belong to no pattern");
    return patterns;
  }
}
