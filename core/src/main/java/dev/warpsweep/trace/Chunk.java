package dev.warpsweep.trace;

import java.util.List;

/**
 * A run of consecutive blocks, complete in itself: the unit in which a trace is written, read and
 * held in memory. Warps are numbered from the chunk's first, block by block. Request {@code r} of
 * warp {@code w}, whose script is {@code s}, has the base address
 *
 * <pre>origins[firstOrigin[w] + s.route().slots()[r]] + s.offsets()[r]</pre>
 *
 * @param firstBlock the linear index in the grid, x fastest
 * @param warpScripts for each warp, an index into {@code scripts}
 * @param firstOrigin for each warp, where its origins start; it has one for each slot of its route
 * @param patterns the lane patterns, starting with the empty one
 */
public record Chunk(
    long firstBlock,
    int warpsPerBlock,
    int[] warpScripts,
    int[] firstOrigin,
    long[] origins,
    List<Script> scripts,
    List<LanePattern> patterns) {
  public static final int EMPTY_PATTERN = 0;

  /** Hears a warp's execution in order. */
  public interface Visitor {
    default void stretch(int stretch, int mask) {}

    /** Called for the sites of the last stretch heard, leaving out empty requests. */
    void request(int site, LanePattern pattern, long base);
  }

  public int blocks() {
    return warpScripts.length / warpsPerBlock;
  }

  public Script script(int warp) {
    return scripts.get(warpScripts[warp]);
  }

  public void visit(Code code, int warp, Visitor visitor) {
    Script script = script(warp);
    Route route = script.route();
    int request = 0;
    for (int step = 0; step < route.stretches().length; step++) {
      int stretch = route.stretches()[step];
      visitor.stretch(stretch, route.masks()[step]);
      for (int site = code.firstSite(stretch); site < code.firstSite(stretch + 1); site++) {
        int pattern = script.patterns()[request];
        if (pattern != EMPTY_PATTERN) {
          long origin = origins[firstOrigin[warp] + route.slots()[request]];
          visitor.request(site, patterns.get(pattern), origin + script.offsets()[request]);
        }
        request++;
      }
    }
  }
}
