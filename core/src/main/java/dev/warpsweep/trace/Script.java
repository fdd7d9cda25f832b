package dev.warpsweep.trace;

import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * All that a warp does, apart from where in memory it starts. Warps that repeat one another at an
 * offset share a script. A {@link WarpCursor} follows it in order; the methods here give its
 * totals, in time that does not grow with the trips of its loops.
 *
 * <p>A short script is in memory. A long one lies in a file, and is read a page at a time.
 */
public final class Script {
  /** Of a script in pages: each of its stretches once, which is enough to number its sites. */
  final Route route;

  final @Nullable ScriptPage whole;
  private final List<PageRange> pages;
  private final long instructions;
  private final long requests;

  /** 0 until it is asked for. */
  private volatile long fingerprint;

  /** Hears a step of a script once, with how often it is run. */
  public interface StepVisitor {
    void step(int stretch, int mask, long times);
  }

  /** Hears a request of a script once, with how often it is made. */
  public interface RequestVisitor {
    void request(int site, LanePattern pattern, long times);
  }

  /** A script in memory. */
  public Script(ScriptPage whole) {
    this.whole = whole;
    route = whole.route();
    pages = List.of();
    instructions = route.instructions();
    requests = whole.requests();
  }

  /** A script in pages. {@code outline} has each of its stretches once, in the order first met. */
  public Script(Route outline, List<PageRange> pages) {
    this.pages = List.copyOf(pages);
    route = outline;
    whole = null;
    instructions = pages.stream().mapToLong(PageRange::instructions).reduce(0, Math::addExact);
    requests = pages.stream().mapToLong(PageRange::requests).reduce(0, Math::addExact);
  }

  public long instructions() {
    return instructions;
  }

  /** The requests in which some lane takes part. */
  public long requests() {
    return requests;
  }

  /** The same stretch and mask may be heard more than once. */
  public void forEachStep(StepVisitor visitor) {
    if (whole != null) {
      route.forEachStep(visitor);
    }
    for (PageRange range : pages) {
      range.forEachRoute(route.code, piece -> piece.forEachStep(visitor));
    }
  }

  /** Leaves out empty requests. */
  public void forEachRequest(RequestVisitor visitor) {
    for (Iterator<ScriptPage> all = pages(); all.hasNext(); ) {
      ScriptPage page = all.next();
      page.forEachRequest(
          (request, site, loop) ->
              visitor.request(site, page.patterns()[request], loop == null ? 1 : loop.times));
    }
  }

  /**
   * Its loops, each inner one before the one around it. Those of a script in pages are left out.
   */
  public List<ScriptLoop> loops() {
    return ScriptLoop.allOf(route);
  }

  /** The same with fewer trips. {@code kept} has an entry for each of its {@link #loops}. */
  public Script withTrips(List<ScriptLoop.Trips> kept) {
    return whole == null || kept.isEmpty() ? this : new Script(ScriptLoop.shortened(whole, kept));
  }

  /** For the store: the route, or the outline of a script in pages. */
  public Route route() {
    return route;
  }

  /** For the store: the script, if it is in memory. */
  public @Nullable ScriptPage whole() {
    return whole;
  }

  /** For the store: where its pages lie, if it is not in memory. */
  public List<PageRange> pageRanges() {
    return pages;
  }

  /** Each page is read when it is asked for. */
  Iterator<ScriptPage> pages() {
    if (whole != null) {
      return List.of(whole).iterator();
    }
    return new Iterator<>() {
      private int range;
      private long at;

      @Override
      public boolean hasNext() {
        return range < pages.size();
      }

      @Override
      public ScriptPage next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        byte[] bytes = pages.get(range).read(at);
        ScriptPage page = pages.get(range).decode(bytes, route);
        at += Integer.BYTES + bytes.length;
        if (at == pages.get(range).bytes()) {
          range++;
          at = 0;
        }
        return page;
      }
    };
  }

  /** The same for equal scripts, in any chunk and any process. */
  long fingerprint() {
    if (fingerprint == 0) {
      long hash = whole == null ? 1 : whole.fingerprint();
      for (PageRange range : pages) {
        hash = mix(mix(hash, range.bytes()), range.checksum());
      }
      fingerprint = hash;
    }
    return fingerprint;
  }

  static long mix(long hash, long value) {
    return Long.rotateLeft((hash ^ value) * 0x9e3779b97f4a7c15L, 29) + 1;
  }

  /** Scripts in pages are not compared: each equals only itself. */
  @Override
  public boolean equals(Object other) {
    return this == other
        || (other instanceof Script script
            && whole != null
            && script.whole != null
            && whole.sameAs(script.whole));
  }

  @Override
  public int hashCode() {
    return Long.hashCode(fingerprint());
  }
}
