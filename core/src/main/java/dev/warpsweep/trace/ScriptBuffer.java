package dev.warpsweep.trace;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The latest part of a script that is being recorded, as a list of items. An item is a step that is
 * in no loop, or an outermost loop. {@link LoopFolder} decides which items become loops.
 */
class ScriptBuffer {
  private static final int ITEM_BYTES = 2 * Integer.BYTES + 2 * Long.BYTES;
  private static final int FIRST_CAPACITY = 8;

  final Code code;

  // As in a ScriptPage.
  long[] words = new long[FIRST_CAPACITY];
  LanePattern[] patterns = new LanePattern[FIRST_CAPACITY];
  long[] offsets = new long[FIRST_CAPACITY];
  int wordCount;
  int requestCount;

  // What comes before each item. After closeItem() there is an entry for the end too.
  int[] firstWord = new int[FIRST_CAPACITY];
  int[] firstRequest = new int[FIRST_CAPACITY];
  long[] firstStep = new long[FIRST_CAPACITY];
  private long[] earlierPatternBytes = new long[FIRST_CAPACITY];
  int items;

  /** Since the warp's start, with every trip counted. */
  long steps;

  private long patternBytes;

  ScriptBuffer(Code code) {
    this.code = code;
  }

  final long steps() {
    return steps;
  }

  final long stepsHeld() {
    return steps - firstStep[0];
  }

  final long heapBytes() {
    return (long) Long.BYTES * wordCount
        + (long) ScriptPage.REQUEST_BYTES * requestCount
        + (long) ITEM_BYTES * items
        + patternBytes;
  }

  /** Starts an item. {@link #closeItem} must have been called since the last one. */
  void addStep(int stretch, int mask, int requests) {
    makeRoom(1, requests);
    words[wordCount++] = Route.stepWord(stretch, mask);
    items++;
    steps++;
  }

  @SuppressWarnings("ReferenceEquality") // The last trip's is mostly there, and a store costs more.
  final void addRequest(LanePattern pattern, long offset) {
    if (patterns[requestCount] != pattern) {
      patterns[requestCount] = pattern;
    }
    offsets[requestCount++] = offset;
  }

  final void addPatternBytes(int bytes) {
    patternBytes += bytes;
  }

  /** Notes where the last item ends. */
  final void closeItem() {
    if (items == firstWord.length) {
      int capacity = items + items / 2;
      firstWord = Arrays.copyOf(firstWord, capacity);
      firstRequest = Arrays.copyOf(firstRequest, capacity);
      firstStep = Arrays.copyOf(firstStep, capacity);
      earlierPatternBytes = Arrays.copyOf(earlierPatternBytes, capacity);
    }
    firstWord[items] = wordCount;
    firstRequest[items] = requestCount;
    firstStep[items] = steps;
    earlierPatternBytes[items] = patternBytes;
  }

  /** Drops the items from {@code item} on. */
  final void truncate(int item) {
    items = item;
    wordCount = firstWord[item];
    requestCount = firstRequest[item];
    steps = firstStep[item];
    patternBytes = earlierPatternBytes[item];
  }

  /** The word that ends the body of an item that is a loop. */
  final int endOfBody(int item) {
    return firstWord[item + 1] - (firstRequest[item + 1] - firstRequest[item]) - Route.LOOP_WORDS;
  }

  /** Makes the items from {@code item} on one loop. Returns where its strides are to be put. */
  final int wrap(int item, long trips) {
    int requests = requestCount - firstRequest[item];
    makeRoom(Route.LOOP_WORDS + requests, 0);
    words[wordCount] = Route.loopWord(wordCount - firstWord[item], requests);
    words[wordCount + 1] = trips;
    wordCount += Route.LOOP_WORDS + requests;
    steps = Math.addExact(firstStep[item], Math.multiplyExact(trips, steps - firstStep[item]));
    items = item + 1;
    closeItem();
    return wordCount - requests;
  }

  /** Gives more trips to the loop that is the last item. */
  final void addTrips(long trips, long bodySteps) {
    words[endOfBody(items - 1) + 1] += trips;
    steps = Math.addExact(steps, Math.multiplyExact(trips, bodySteps));
    firstStep[items] = steps;
  }

  /** Cuts loops in two until an item starts at {@code step}, and returns that item. */
  final int splitAt(long step) {
    int found = Arrays.binarySearch(firstStep, 0, items, step);
    while (found < 0) {
      int item = -found - 2;
      long trips = words[endOfBody(item) + 1];
      long trip = (step - firstStep[item]) / ((firstStep[item + 1] - firstStep[item]) / trips);
      ScriptPage loop = page(item, item + 1, null);
      ScriptPage rest = page(item + 1, items, null);
      truncate(item);
      appendTrips(loop, 0, trip);
      appendTrips(loop, trip, 1);
      appendTrips(loop, trip + 1, trips - trip - 1);
      append(rest, rest.route().words.length);
      found = Arrays.binarySearch(firstStep, 0, items, step);
    }
    return found;
  }

  /** Appends some of the trips of a page that is one loop. */
  private void appendTrips(ScriptPage page, long firstTrip, long trips) {
    if (trips == 0) {
      return;
    }
    List<Route.Loop> loops = page.route().loops();
    Route.Loop loop = loops.get(loops.size() - 1);
    long[] strides = loop.strides();
    int item = items;
    append(page, loop.end);
    for (int request = 0; request < strides.length; request++) {
      offsets[firstRequest[item] + request] += firstTrip * strides[request];
    }
    if (trips > 1) {
      int at = wrap(item, trips);
      System.arraycopy(strides, 0, words, at, strides.length);
    }
  }

  /** Appends a page's words up to {@code end}, with their requests. */
  private void append(ScriptPage page, int end) {
    long[] source = page.route().words;
    for (int at = 0, request = 0; at < end; at = Route.next(source, at)) {
      if (source[at] >= 0) {
        int stretch = Route.stretchOf(source[at]);
        addStep(stretch, (int) source[at], code.siteCount(stretch));
        for (int left = code.siteCount(stretch); left > 0; left--, request++) {
          LanePattern pattern = page.patterns()[request];
          boolean repeated = request > 0 && pattern.equals(page.patterns()[request - 1]);
          addPatternBytes(repeated ? 0 : pattern.heapBytes());
          addRequest(pattern, page.offsets()[request]);
        }
        closeItem();
      } else {
        int item =
            Arrays.binarySearch(firstWord, 0, items, wordCount - Route.bodyWords(source[at]));
        int strides = wrap(item, source[at + 1]);
        System.arraycopy(source, at + Route.LOOP_WORDS, words, strides, wordCount - strides);
      }
    }
  }

  /** Takes out the oldest items, at least one, so that at most {@code keptBytes} remain. */
  ScriptPage removeOldest(long keptBytes) {
    int kept = 1;
    while (kept < items && heapBytes() - bytesBefore(kept) > keptBytes) {
      kept++;
    }
    ScriptPage oldest = page(0, kept, null);
    int wordsGone = firstWord[kept];
    int requestsGone = firstRequest[kept];
    long patternBytesGone = earlierPatternBytes[kept];
    System.arraycopy(words, wordsGone, words, 0, wordCount - wordsGone);
    System.arraycopy(patterns, requestsGone, patterns, 0, requestCount - requestsGone);
    System.arraycopy(offsets, requestsGone, offsets, 0, requestCount - requestsGone);
    for (int item = kept; item <= items; item++) {
      firstWord[item - kept] = firstWord[item] - wordsGone;
      firstRequest[item - kept] = firstRequest[item] - requestsGone;
      firstStep[item - kept] = firstStep[item];
      earlierPatternBytes[item - kept] = earlierPatternBytes[item] - patternBytesGone;
    }
    truncate(items - kept);
    return oldest;
  }

  /** The reverse of {@link #removeOldest}. */
  void restore(List<ScriptPage> pages) {
    closeItem();
    ScriptPage rest = page(0, items, null);
    long end = steps;
    truncate(0);
    pages.forEach(page -> append(page, page.route().words.length));
    append(rest, rest.route().words.length);
    for (int item = 0; item <= items; item++) {
      firstStep[item] -= steps - end;
    }
    steps = end;
  }

  private long bytesBefore(int item) {
    return (long) Long.BYTES * firstWord[item]
        + (long) ScriptPage.REQUEST_BYTES * firstRequest[item]
        + (long) ITEM_BYTES * item
        + earlierPatternBytes[item];
  }

  /** All the items. They share the {@code likely} route if they have its words. */
  final ScriptPage copy(@Nullable Route likely) {
    return page(0, items, likely != null && hasWords(likely) ? likely : null);
  }

  final boolean holds(ScriptPage page) {
    return hasWords(page.route())
        && Arrays.equals(offsets, 0, requestCount, page.offsets(), 0, requestCount)
        && Arrays.equals(patterns, 0, requestCount, page.patterns(), 0, requestCount);
  }

  void clear() {
    firstStep[0] = 0;
    truncate(0);
  }

  private boolean hasWords(Route route) {
    return Arrays.equals(words, 0, wordCount, route.words, 0, route.words.length);
  }

  private ScriptPage page(int from, int to, @Nullable Route known) {
    return new ScriptPage(
        known != null
            ? known
            : new Route(code, Arrays.copyOfRange(words, firstWord[from], firstWord[to])),
        Arrays.copyOfRange(patterns, firstRequest[from], firstRequest[to]),
        Arrays.copyOfRange(offsets, firstRequest[from], firstRequest[to]));
  }

  private void makeRoom(int moreWords, int moreRequests) {
    if (wordCount + moreWords > words.length) {
      words = Arrays.copyOf(words, wordCount + moreWords + wordCount / 2);
    }
    if (requestCount + moreRequests > offsets.length) {
      offsets = Arrays.copyOf(offsets, requestCount + moreRequests + requestCount / 2);
      patterns = Arrays.copyOf(patterns, offsets.length);
    }
  }
}
