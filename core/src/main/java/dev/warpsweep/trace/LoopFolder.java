package dev.warpsweep.trace;

import java.util.Arrays;
import java.util.List;

/**
 * Folds loops at the end of a script as it grows. Between two steps it tries two things:
 *
 * <ul>
 *   <li>If what follows a loop is as long as its body, and is its next trip, the loop takes it in.
 *   <li>At a back edge, if the script ends in three pieces that differ only by a constant stride
 *       for each request, they become a loop. Any two pieces would fit, so two show nothing.
 * </ul>
 *
 * A piece starts with the stretch that the back edge leads to, but not always with the latest run
 * of it: a ring of four buffers repeats every four trips of the machine code's loop. Pieces may
 * hold loops, which gives the nesting.
 */
final class LoopFolder extends ScriptBuffer {
  /** In place of the next stretch, at the end of a warp. */
  static final int END = Integer.MAX_VALUE;

  private static final int FIRST_TRIPS = 3;

  /** The most runs of its first stretch that a body may hold outside its inner loops. */
  private static final int LONGEST_PERIOD = 16;

  /** After so many searches in vain, only one in {@link #LONGEST_PERIOD} tries longer periods. */
  private static final int PATIENCE = 64;

  // The loops that may still get another trip, oldest first, and the steps in their bodies.
  private int[] openLoops = new int[2];
  private long[] bodySteps = new long[2];
  private int open;

  /** The earliest step at which a trip of one of them would be complete. */
  private long due = Long.MAX_VALUE;

  /** A bit for the trips, modulo 64, of each loop that has ended. */
  private long endedTrips;

  private int lastStretch = -1;
  private int failures;

  LoopFolder(Code code) {
    super(code);
  }

  /** Called when the last step has all its requests. */
  void fold(int nextStretch) {
    closeItem();
    boolean backEdge = nextStretch <= lastStretch;
    lastStretch = nextStretch;
    if (backEdge || steps == due) {
      foldAt(nextStretch, backEdge);
    }
  }

  private void foldAt(int nextStretch, boolean backEdge) {
    // The newest loop goes first, since the trip of an older one must have its inner loops folded.
    boolean grown = open > 0 && dueOf(open - 1) == steps && extend(open - 1);
    if (grown && open == 1 && endedTrips == 0) {
      due = dueOf(0);
      return;
    }
    // A loop that has just grown ends a third piece only if two loops ended with as many trips.
    while (backEdge
        && (!grown || ((endedTrips >>> words[endOfBody(items - 1) + 1]) & 1) != 0)
        && start(nextStretch)) {
      grown = true;
    }
    due = Long.MAX_VALUE;
    for (int index = open - 1; index >= 0; index--) {
      if (dueOf(index) <= steps && !(dueOf(index) == steps && extend(index))) {
        endedTrips |= 1L << words[endOfBody(openLoops[index]) + 1];
        open--;
        System.arraycopy(openLoops, index + 1, openLoops, index, open - index);
        System.arraycopy(bodySteps, index + 1, bodySteps, index, open - index);
      }
    }
    for (int index = 0; index < open; index++) {
      due = Math.min(due, dueOf(index));
    }
  }

  private long dueOf(int index) {
    return firstStep[openLoops[index] + 1] + bodySteps[index];
  }

  /** Takes all that follows an open loop as its next trip, if it is that. */
  private boolean extend(int index) {
    int item = openLoops[index];
    int end = endOfBody(item);
    if (!Arrays.equals(words, firstWord[item], end, words, firstWord[item + 1], wordCount)) {
      return false;
    }
    long trips = words[end + 1];
    int body = firstRequest[item];
    int next = firstRequest[item + 1];
    for (int request = 0; request < next - body; request++) {
      long moved = trips * words[end + Route.LOOP_WORDS + request];
      if (offsets[next + request] != offsets[body + request] + moved
          || !patterns[next + request].equals(patterns[body + request])) {
        return false;
      }
    }
    truncate(item + 1);
    addTrips(1, bodySteps[index]);
    open = index + 1;
    failures = 0;
    return true;
  }

  /** Looks for three pieces that start with a stretch, and makes them a loop. */
  private boolean start(int stretch) {
    int periods = failures < PATIENCE || failures % LONGEST_PERIOD == 0 ? LONGEST_PERIOD : 1;
    for (int length = 1; FIRST_TRIPS * length <= items && periods > 0; length++) {
      if (Route.stretchOf(words[firstWord[items - length]]) == stretch) {
        periods--;
        int first = items - FIRST_TRIPS * length;
        if (areTrips(first, first + length, items - length)) {
          int second = firstRequest[first + length];
          truncate(first + length);
          int strides = wrap(first, FIRST_TRIPS);
          for (int request = firstRequest[first]; request < requestCount; request++) {
            words[strides++] = offsets[second++] - offsets[request];
          }
          opened(first, FIRST_TRIPS);
          failures = 0;
          return true;
        }
      }
    }
    failures = (failures + 1) & Integer.MAX_VALUE;
    return false;
  }

  /** Whether the pieces that start at three items, and run to the end, are trips of one loop. */
  private boolean areTrips(int first, int second, int third) {
    int requests = requestCount - firstRequest[third];
    if (firstRequest[third] - firstRequest[second] != requests
        || firstRequest[second] - firstRequest[first] != requests) {
      return false;
    }
    for (int at = requestCount - 1; at >= firstRequest[third]; at--) {
      if (offsets[at] - offsets[at - requests]
              != offsets[at - requests] - offsets[at - 2 * requests]
          || !patterns[at].equals(patterns[at - requests])
          || !patterns[at].equals(patterns[at - 2 * requests])) {
        return false;
      }
    }
    return sameWords(second, third, items) && sameWords(first, second, third);
  }

  private boolean sameWords(int from, int middle, int to) {
    return Arrays.equals(
        words, firstWord[from], firstWord[middle], words, firstWord[middle], firstWord[to]);
  }

  /** Notes that the last item is a new loop. */
  private void opened(int item, long trips) {
    while (open > 0 && openLoops[open - 1] >= item) {
      open--;
    }
    if (open == openLoops.length) {
      openLoops = Arrays.copyOf(openLoops, 2 * open);
      bodySteps = Arrays.copyOf(bodySteps, 2 * open);
    }
    openLoops[open] = item;
    bodySteps[open++] = (steps - firstStep[item]) / trips;
  }

  /** See {@link WarpRecorder#repeat}. The buffer must hold the steps. */
  void repeat(long count, long trips, long[] stridesBySite) {
    closeItem();
    if (open > 0 && dueOf(open - 1) == steps) {
      extend(open - 1);
    }
    if (open > 0
        && openLoops[open - 1] == items - 1
        && bodySteps[open - 1] == count
        && hasStrides(items - 1, stridesBySite)) {
      addTrips(trips, count);
    } else {
      repeatAsNewLoop(count, trips, stridesBySite);
    }
    // Older loops whose trip would have ended on the way are closed at the next step.
    due = steps + bodySteps[open - 1];
    for (int index = 0; index < open; index++) {
      due = dueOf(index) >= steps ? Math.min(due, dueOf(index)) : due;
    }
  }

  private void repeatAsNewLoop(long count, long trips, long[] stridesBySite) {
    long from = steps - count;
    while (open > 0 && firstStep[openLoops[open - 1] + 1] > from) {
      open--;
    }
    int first = splitAt(from);
    long[] strides = strides(first, wordCount, stridesBySite);
    // Trips that were run before the jump, and were too few to fold, belong to the loop as well.
    int length = items - first;
    long all = Math.addExact(trips, 1);
    while (first >= length && isTripBefore(first - length, first, strides)) {
      truncate(first);
      first -= length;
      all++;
    }
    int at = wrap(first, all);
    System.arraycopy(strides, 0, words, at, strides.length);
    opened(first, all);
  }

  private boolean isTripBefore(int earlier, int later, long[] strides) {
    boolean same = sameWords(earlier, later, items);
    for (int index = 0; same && index < strides.length; index++) {
      int request = firstRequest[earlier] + index;
      same =
          offsets[request] + strides[index] == offsets[request + strides.length]
              && patterns[request].equals(patterns[request + strides.length]);
    }
    return same;
  }

  private boolean hasStrides(int item, long[] stridesBySite) {
    long[] strides = strides(item, endOfBody(item), stridesBySite);
    return Arrays.equals(words, wordCount - strides.length, wordCount, strides, 0, strides.length);
  }

  /** A stride for each request from an item on. An empty request has none. */
  private long[] strides(int item, int endWord, long[] bySite) {
    long[] strides = new long[requestCount - firstRequest[item]];
    for (int at = firstWord[item], index = 0; at < endWord; at = Route.next(words, at)) {
      if (words[at] >= 0) {
        int stretch = Route.stretchOf(words[at]);
        for (int site = code.firstSite(stretch); site < code.firstSite(stretch + 1); site++) {
          strides[index] = patterns[firstRequest[item] + index].mask() == 0 ? 0 : bySite[site];
          index++;
        }
      }
    }
    return strides;
  }

  @Override
  ScriptPage removeOldest(long keptBytes) {
    int before = items;
    ScriptPage oldest = super.removeOldest(keptBytes);
    int kept = 0;
    for (int index = 0; index < open; index++) {
      if (openLoops[index] >= before - items) {
        openLoops[kept] = openLoops[index] - (before - items);
        bodySteps[kept++] = bodySteps[index];
      }
    }
    open = kept;
    return oldest;
  }

  @Override
  void restore(List<ScriptPage> pages) {
    super.restore(pages);
    open = 0;
  }

  @Override
  void clear() {
    super.clear();
    open = 0;
    due = Long.MAX_VALUE;
    endedTrips = 0;
    lastStretch = -1;
    failures = 0;
  }
}
