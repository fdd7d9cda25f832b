package dev.warpsweep.trace;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Records one warp after another: {@link #step} for each stretch that the warp runs, then {@link
 * #request} for each site of that stretch in order, and {@link #finish} at the end.
 *
 * <p>Loops are folded as they come. What does not fold goes to a temporary file once there is too
 * much of it, so a recorder's memory is bounded however long the warp runs. Not thread-safe.
 */
public final class WarpRecorder {
  /** What all the recorders of a capture may hold between them. */
  private static final long ALL_RECORDERS_BYTES = 192 << 20;

  private static final long MOST_BYTES = 1 << 20;
  private static final long LEAST_BYTES = 16 << 10;

  private final Code code;
  private final long limitBytes;
  private final LoopFolder recent;
  private final List<PageRange> spilled = new ArrayList<>();

  /** The stretches in what was spilled, in the order first met. */
  private final Set<Integer> outline = new LinkedHashSet<>();

  // By site. A pattern is null until the site has had a request that was not empty.
  private final @Nullable LanePattern[] lastPatterns;
  private final long[] origins;

  private int site;
  private int endSite;
  private @Nullable ScriptPage lastPage;
  private @Nullable Script lastScript;

  /** A recorder for a capture that has few of them at a time. */
  public WarpRecorder(Code code) {
    this(code, 1);
  }

  /** One of {@code recorders} that are in use at once, and so share the memory. */
  public WarpRecorder(Code code, int recorders) {
    this.code = code;
    limitBytes = Math.max(LEAST_BYTES, Math.min(MOST_BYTES, ALL_RECORDERS_BYTES / recorders));
    recent = new LoopFolder(code);
    lastPatterns = new LanePattern[code.siteCount()];
    origins = new long[code.siteCount()];
  }

  /** The lanes of {@code mask} run a stretch. */
  public void step(int stretch, int mask) {
    requireAllRequests();
    recent.fold(stretch);
    if (recent.heapBytes() > limitBytes) {
      spill(recent.removeOldest(limitBytes / 2));
    }
    site = code.firstSite(stretch);
    endSite = code.firstSite(stretch + 1);
    recent.addStep(stretch, mask, endSite - site);
  }

  /**
   * The request of the step's next site.
   *
   * @param base the address of the first active lane; ignored if the pattern is empty
   */
  @SuppressWarnings("ReferenceEquality") // A shortcut only: a site mostly repeats one object.
  public void request(LanePattern pattern, long base) {
    int own = site++;
    if (pattern == lastPatterns[own]) {
      recent.addRequest(pattern, base - origins[own]);
    } else if (pattern.mask() == 0) {
      recent.addRequest(LanePattern.EMPTY, 0);
    } else {
      LanePattern last = lastPatterns[own];
      if (last == null) {
        origins[own] = base;
      }
      if (last == null || !last.equals(pattern)) {
        recent.addPatternBytes(pattern.heapBytes());
        lastPatterns[own] = pattern;
        last = pattern;
      }
      recent.addRequest(last, base - origins[own]);
    }
  }

  /** The same, given the address of each active lane, indexed by lane. */
  public void request(int mask, long[] addresses) {
    LanePattern last = lastPatterns[site];
    request(
        last != null && last.describes(mask, addresses) ? last : LanePattern.of(mask, addresses),
        mask == 0 ? 0 : addresses[Integer.numberOfTrailingZeros(mask)]);
  }

  /** The steps of this warp so far, with every trip of every loop counted. */
  public long steps() {
    return recent.steps();
  }

  /**
   * The last {@code steps} steps, counted as {@link #steps} counts them, happen {@code trips} more
   * times. On each trip every request of site {@code s} moves by {@code strides[s]}.
   */
  public void repeat(long steps, long trips, long[] strides) {
    requireAllRequests();
    if (steps < 1 || steps > steps() || trips < 0) {
      throw new IllegalArgumentException(
          trips + " trips of " + steps + " of " + steps() + " steps");
    }
    while (recent.stepsHeld() < steps) {
      List<ScriptPage> pages = new ArrayList<>();
      PageRange last = spilled.remove(spilled.size() - 1);
      new Script(Route.outline(code, outline), List.of(last)).pages().forEachRemaining(pages::add);
      recent.restore(pages);
    }
    if (trips > 0) {
      recent.repeat(steps, trips, strides);
    }
  }

  /** Ends the warp, and leaves the recorder ready for the next. */
  public RecordedWarp finish() {
    requireAllRequests();
    recent.fold(LoopFolder.END);
    Script script;
    if (spilled.isEmpty()) {
      // Most warps repeat the one before, and then nothing is copied.
      if (lastScript == null || lastPage == null || !recent.holds(lastPage)) {
        lastPage = recent.copy(lastPage == null ? null : lastPage.route());
        lastScript = new Script(lastPage);
      }
      script = lastScript;
    } else {
      spill(recent.copy(null));
      script = new Script(Route.outline(code, outline), spilled);
      spilled.clear();
    }
    outline.clear();
    recent.clear();
    int[] sites = script.route.sites;
    long[] own = new long[sites.length];
    for (int slot = 0; slot < sites.length; slot++) {
      own[slot] = origins[sites[slot]];
      origins[sites[slot]] = 0;
      lastPatterns[sites[slot]] = null;
    }
    return new RecordedWarp(script, own);
  }

  /** Forgets the warp so far. */
  public void clear() {
    spilled.clear();
    outline.clear();
    recent.clear();
    Arrays.fill(origins, 0);
    Arrays.fill(lastPatterns, null);
    site = endSite;
  }

  private void spill(ScriptPage piece) {
    piece.route().forEachStep((stretch, mask, times) -> outline.add(stretch));
    spilled.add(PageRange.spill(piece));
  }

  private void requireAllRequests() {
    if (site != endSite) {
      throw new IllegalStateException("a step needs one request for each site of its stretch");
    }
  }
}
