package dev.warpsweep.trace;

import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Follows one warp through its steps and requests. It can be started again for another warp, and
 * allocates nothing while the script is in memory.
 *
 * <pre>
 * while (cursor.nextStep()) {
 *   for (int site = code.firstSite(cursor.stretch()); site &lt; code.firstSite(cursor.stretch() + 1); site++) {
 *     use(cursor.pattern(site), cursor.base(site));
 *   }
 * }</pre>
 */
public final class WarpCursor implements SiteRequests {
  private static final int[] NO_INTS = {};
  private static final long[] NO_LONGS = {};
  private static final int NO_LOOP = -1;

  // The parts of an entry in outerLoops.
  private static final int END = 0;
  private static final int STRIDE_ZERO = 1;
  private static final int TRIP = 2;
  private static final int ENTRY = 3;

  private int[] firstSites = NO_INTS;
  private int[] slots = NO_INTS;
  private long[] origins = NO_LONGS;
  private int firstOrigin;
  private long[] words = NO_LONGS;
  private LanePattern[] patterns = {};
  private long[] offsets = NO_LONGS;

  private int nextWord;
  private int nextRequest;
  private int stretch;
  private int mask;

  /** Plus a site of the stretch, this is the number of its request. */
  private int requestZero;

  // A loop adds nothing to an address on its first trip, so it is entered only where that ends.
  // These are of the innermost loop that was entered: the word that ends it, where the stride of
  // request 0 would be, and the trip. The others follow, outermost first.
  private int loopEnd = NO_LOOP;
  private int strideZero;
  private long trip;
  private int outerSize;
  private long[] outerLoops = NO_LONGS;

  /** The script, unless it is in pages. */
  private @Nullable Script inMemory;

  private @Nullable Route route;
  private @Nullable Iterator<ScriptPage> pages;
  private long[] movedOrigins = NO_LONGS;

  /** Moves to before the first step of a warp of one of a run's blocks. */
  public void start(BlockRun run, long block, int warp) {
    BlockTemplate template = run.template();
    Script script = template.blockClass().script(warp);
    int first = template.blockClass().firstOrigin(warp);
    BlockStrides strides = template.strides();
    if (strides == null) {
      start(script, template.origins(), first);
      return;
    }
    int[] sites = script.route.sites;
    movedOrigins = movedOrigins.length < sites.length ? new long[sites.length] : movedOrigins;
    System.arraycopy(template.origins(), first, movedOrigins, 0, sites.length);
    strides.move(block, sites, movedOrigins);
    start(script, movedOrigins, 0);
  }

  @SuppressWarnings(
      "ReferenceEquality") // A shortcut only: the next warp mostly has the same script.
  void start(Script script, long[] warpOrigins, int first) {
    origins = warpOrigins;
    firstOrigin = first;
    loopEnd = NO_LOOP;
    outerSize = 0;
    stretch = -1;
    mask = 0;
    nextWord = 0;
    nextRequest = 0;
    if (script != inMemory) {
      firstSites = script.route.code.firstSites();
      slots = script.route.slots;
      inMemory = script.whole == null ? null : script;
      pages = script.whole == null ? script.pages() : null;
      open(script.whole == null ? Objects.requireNonNull(pages).next() : script.whole);
    }
  }

  private void open(ScriptPage page) {
    route = page.route();
    words = page.route().words;
    patterns = page.patterns();
    offsets = page.offsets();
    nextWord = 0;
    nextRequest = 0;
  }

  /** Moves to the next step. At the end it returns false, and stays at the last. */
  public boolean nextStep() {
    if ((nextWord == words.length || words[nextWord] < 0) && !findStep()) {
      return false;
    }
    long word = words[nextWord++];
    stretch = Route.stretchOf(word);
    mask = (int) word;
    requestZero = nextRequest - firstSites[stretch];
    nextRequest = requestZero + firstSites[stretch + 1];
    return true;
  }

  /** Like {@link #nextStep}, but leaves each loop after its first trip. Do not mix the two. */
  public boolean nextStepOfFirstTrips() {
    while (nextWord < words.length && words[nextWord] < 0) {
      nextWord = Route.next(words, nextWord);
    }
    return nextStep();
  }

  private boolean findStep() {
    while (nextWord == words.length || words[nextWord] < 0) {
      if (nextWord < words.length) {
        endTrip();
      } else if (pages != null && pages.hasNext()) {
        open(pages.next());
      } else {
        return false;
      }
    }
    return true;
  }

  private void endTrip() {
    int requests = Route.bodyRequests(words[nextWord]);
    if (loopEnd != nextWord) {
      enter(nextWord, nextRequest - requests, 0);
    }
    if (++trip < words[nextWord + 1]) {
      nextRequest -= requests;
      nextWord -= Route.bodyWords(words[nextWord]);
    } else {
      nextWord += Route.LOOP_WORDS + requests;
      leave();
    }
  }

  private void enter(int end, int firstRequest, long firstTrip) {
    if (loopEnd != NO_LOOP) {
      if (outerSize == outerLoops.length) {
        outerLoops = Arrays.copyOf(outerLoops, outerSize + ENTRY);
      }
      outerLoops[outerSize + END] = loopEnd;
      outerLoops[outerSize + STRIDE_ZERO] = strideZero;
      outerLoops[outerSize + TRIP] = trip;
      outerSize += ENTRY;
    }
    loopEnd = end;
    strideZero = end + Route.LOOP_WORDS - firstRequest;
    trip = firstTrip;
  }

  private void leave() {
    if (outerSize == 0) {
      loopEnd = NO_LOOP;
    } else {
      outerSize -= ENTRY;
      loopEnd = (int) outerLoops[outerSize + END];
      strideZero = (int) outerLoops[outerSize + STRIDE_ZERO];
      trip = outerLoops[outerSize + TRIP];
    }
  }

  public int stretch() {
    return stretch;
  }

  /** The lanes that run the step. */
  public int mask() {
    return mask;
  }

  @Override
  public LanePattern pattern(int site) {
    return patterns[requestZero + site];
  }

  @Override
  public long base(int site) {
    int request = requestZero + site;
    long base = origins[firstOrigin + slots[site]] + offsets[request];
    if (loopEnd == NO_LOOP) {
      return base;
    }
    base += trip * words[strideZero + request];
    return outerSize == 0 ? base : base + outerShift(request);
  }

  private long outerShift(int request) {
    long shift = 0;
    for (int at = 0; at < outerSize; at += ENTRY) {
      shift += outerLoops[at + TRIP] * words[(int) outerLoops[at + STRIDE_ZERO] + request];
    }
    return shift;
  }

  /** How many loops are around the step. The methods below count them from the innermost, 0. */
  public int loops() {
    int count = 0;
    for (Route.Loop loop = innermost(); loop != null; loop = loop.outer) {
      count++;
    }
    return count;
  }

  /** A number that tells a loop from the others of its script, or of its page if that is long. */
  public int loop(int level) {
    return loopAt(level).end;
  }

  public long trips(int level) {
    return loopAt(level).trips();
  }

  /** The trip that a loop is on, from 0. */
  public long trip(int level) {
    int end = loop(level);
    for (int at = 0; at < outerSize; at += ENTRY) {
      if (outerLoops[at + END] == end) {
        return outerLoops[at + TRIP];
      }
    }
    return loopEnd == end ? trip : 0;
  }

  /** Moves to the same step {@code count} trips later, which the loop must have. */
  public void skipTrips(int level, long count) {
    Objects.checkIndex(count, trips(level) - trip(level));
    long[] trips = new long[loops()];
    Arrays.setAll(trips, this::trip);
    trips[level] += count;
    loopEnd = NO_LOOP;
    outerSize = 0;
    for (int each = trips.length - 1; each >= 0; each--) {
      enter(loopAt(each).end, loopAt(each).firstRequest, trips[each]);
    }
  }

  /** How far the request at a site moves on each trip of a loop. */
  public long stride(int level, int site) {
    return loopAt(level).stride(requestZero + site);
  }

  private Route.@Nullable Loop innermost() {
    return route == null || nextWord == 0 ? null : route.loopAt(nextWord - 1);
  }

  private Route.Loop loopAt(int level) {
    Route.Loop loop = Objects.requireNonNull(innermost());
    for (int outward = 0; outward < level; outward++) {
      loop = Objects.requireNonNull(loop.outer);
    }
    return loop;
  }
}
