package dev.warpsweep.trace.store;

import dev.warpsweep.io.parquet.Column;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Route;
import dev.warpsweep.trace.Script;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;

/** The reverse of {@link EncodedChunk}. Every index is checked, so that a replay need not. */
final class ChunkDecoder {
  private final Code code;
  private final BiFunction<ChunkTable, String, Column> columns;

  /** {@code columns} reads a table's column of that name, for this chunk alone. */
  ChunkDecoder(Code code, BiFunction<ChunkTable, String, Column> columns) {
    this.code = code;
    this.columns = columns;
  }

  Chunk decode(long firstBlock, int blocks, int warpsPerBlock) {
    List<LanePattern> patterns =
        new PatternCodec(
                ints(ChunkTable.PATTERNS, "mask"),
                ints(ChunkTable.PATTERNS, "unit_log2"),
                columns.apply(ChunkTable.PATTERNS, "scattered").booleans(),
                longs(ChunkTable.LANES, "running_total"))
            .decode();
    List<Script> scripts = scripts(routes(), patterns.size());
    int[] warpScripts = ints(ChunkTable.WARPS, "script");
    Flaw.unless(warpScripts.length == (long) blocks * warpsPerBlock, "a wrong number of warps");
    long[] origins = longs(ChunkTable.ORIGINS, "origin_step");
    int[] firstOrigin = new int[warpScripts.length];
    OriginHistory history = new OriginHistory(warpsPerBlock, code.sites().size());
    int next = 0;
    for (int warp = 0; warp < warpScripts.length; warp++) {
      long[] expected = history.expectedFor(warp);
      firstOrigin[warp] = next;
      for (int site : scripts.get(warpScripts[warp]).route().sites()) {
        expected[site] += origins[next];
        origins[next++] = expected[site];
      }
    }
    Flaw.unless(next == origins.length, "origins that belong to no warp");
    return new Chunk(
        firstBlock, warpsPerBlock, warpScripts, firstOrigin, origins, scripts, patterns);
  }

  /** The route of each script. */
  private List<Route> routes() {
    int[] ids = ints(ChunkTable.SCRIPTS, "route");
    int[] newSteps = ints(ChunkTable.SCRIPTS, "new_steps");
    int[] stretches = ints(ChunkTable.STEPS, "stretch");
    int[] masks = ints(ChunkTable.STEPS, "mask");
    List<Route> distinct = new ArrayList<>();
    List<Route> routes = new ArrayList<>(ids.length);
    int next = 0;
    for (int script = 0; script < ids.length; script++) {
      if (ids[script] == distinct.size()) {
        int from = Objects.checkFromIndexSize(next, newSteps[script], stretches.length);
        next += newSteps[script];
        distinct.add(
            new Route(
                code,
                Arrays.copyOfRange(stretches, from, next),
                Arrays.copyOfRange(masks, from, next)));
      }
      routes.add(distinct.get(ids[script]));
    }
    Flaw.unless(next == stretches.length, "steps that belong to no route");
    return routes;
  }

  private List<Script> scripts(List<Route> routes, int patternCount) {
    int[] storedPatterns = ints(ChunkTable.REQUESTS, "pattern");
    long[] steps = longs(ChunkTable.REQUESTS, "offset_step");
    List<Script> scripts = new ArrayList<>(routes.size());
    long[] last = new long[code.sites().size()];
    int next = 0;
    int highest = Chunk.EMPTY_PATTERN;
    for (Route route : routes) {
      int[] slots = route.slots();
      int[] patterns = new int[slots.length];
      long[] offsets = new long[slots.length];
      Arrays.fill(last, 0, route.sites().length, 0);
      for (int request = 0; request < slots.length; request++, next++) {
        int stored = storedPatterns[next];
        int pattern = stored == EncodedChunk.NEXT_PATTERN ? highest + 1 : stored;
        patterns[request] = Objects.checkIndex(pattern, patternCount);
        highest = Math.max(highest, pattern);
        if (pattern != Chunk.EMPTY_PATTERN) {
          last[slots[request]] += steps[next];
          offsets[request] = last[slots[request]];
        }
      }
      scripts.add(new Script(route, patterns, offsets));
    }
    Flaw.unless(next == steps.length, "requests that belong to no script");
    return scripts;
  }

  private int[] ints(ChunkTable table, String name) {
    return columns.apply(table, name).ints();
  }

  private long[] longs(ChunkTable table, String name) {
    return columns.apply(table, name).longs();
  }
}
