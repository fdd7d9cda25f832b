package dev.warpsweep.model.l1;

import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Site;
import java.util.Arrays;

/** The 32 four-byte banks of the array that shared memory and L1 have in common. */
public final class Banks {
  private static final int BANKS = 32;
  private static final int WAVEFRONT_BYTES = 128;

  private final int[] depth = new int[BANKS];
  private final SmallMap words = new SmallMap();

  /** The passes that a plain shared access takes beyond the fewest that its width needs. */
  public int conflicts(Site site, long[] addresses, int mask) {
    int width = site.widthBytes();
    boolean paired = site.access() == Access.LOAD && width > 4 && lanesPairUp(addresses, mask);
    int groupLanes = lanesPerPass(width) * (paired ? 2 : 1);
    return wavefronts(addresses, mask, width, groupLanes, true) - groups(mask, groupLanes);
  }

  /** Lanes that the array serves in one pass when none conflict. */
  static int lanesPerPass(int widthBytes) {
    return Math.min(LanePattern.LANES, WAVEFRONT_BYTES / widthBytes);
  }

  /**
   * Passes needed: each group of lanes takes as many as its fullest bank has words.
   *
   * @param sameWordIsFree false for atomics, where lanes on one word take turns
   */
  int wavefronts(
      long[] addresses, int mask, int widthBytes, int groupLanes, boolean sameWordIsFree) {
    // An aligned wide access covers a fixed set of banks, so its first word stands for all of them.
    int shift = Math.max(2, Integer.numberOfTrailingZeros(widthBytes));
    int bankMask = (WAVEFRONT_BYTES >> shift) - 1;
    int total = 0;
    for (int first = 0; first < LanePattern.LANES; first += groupLanes) {
      int group = mask & ((int) ((1L << groupLanes) - 1) << first);
      Arrays.fill(depth, 0, bankMask + 1, 0);
      words.clear();
      int deepest = 0;
      for (; group != 0; group &= group - 1) {
        long word = addresses[Integer.numberOfTrailingZeros(group)] >> shift;
        if (!sameWordIsFree || words.putIfAbsent(word, 0) < 0) {
          deepest = Math.max(deepest, ++depth[(int) word & bankMask]);
        }
      }
      total += deepest;
    }
    return total;
  }

  /** Groups with an active lane: the passes needed with no conflict. */
  static int groups(int mask, int groupLanes) {
    int count = 0;
    for (int first = 0; first < LanePattern.LANES; first += groupLanes) {
      count += ((mask >>> first) & (int) ((1L << groupLanes) - 1)) != 0 ? 1 : 0;
    }
    return count;
  }

  /** Whether every lane reads what lane ^ 1 does, or every lane what lane ^ 2 does. */
  static boolean lanesPairUp(long[] addresses, int mask) {
    return pairs(addresses, mask, 1) || pairs(addresses, mask, 2);
  }

  private static boolean pairs(long[] addresses, int mask, int distance) {
    for (int waiting = mask; waiting != 0; waiting &= waiting - 1) {
      int lane = Integer.numberOfTrailingZeros(waiting);
      int partner = lane ^ distance;
      if (((mask >>> partner) & 1) != 0 && addresses[partner] != addresses[lane]) {
        return false;
      }
    }
    return true;
  }
}
