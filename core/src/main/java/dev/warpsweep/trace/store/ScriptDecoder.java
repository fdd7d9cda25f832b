package dev.warpsweep.trace.store;

import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.PageFile;
import dev.warpsweep.trace.PageRange;
import dev.warpsweep.trace.Route;
import dev.warpsweep.trace.Script;
import dev.warpsweep.trace.ScriptPage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Reads a chunk's scripts: their routes, loops, requests and patterns, or where their pages lie.
 */
record ScriptDecoder(Code code, ChunkColumns columns, Supplier<PageFile> pageFile) {
  List<Script> decode() {
    List<LanePattern> known =
        new PatternCodec(
                columns.ints(ChunkTable.PATTERNS, "mask"),
                columns.ints(ChunkTable.PATTERNS, "unit_log2"),
                columns.booleans(ChunkTable.PATTERNS, "scattered"),
                columns.longs(ChunkTable.LANES, "running_total"))
            .decode();
    int[] storedPatterns = columns.ints(ChunkTable.REQUESTS, "pattern");
    long[] steps = columns.longs(ChunkTable.REQUESTS, "offset_step");
    Map<Integer, List<PageRange>> pages = pages();
    List<Script> scripts = new ArrayList<>();
    long[] last = new long[code.siteCount()];
    int next = 0;
    int highest = EncodedChunk.EMPTY_PATTERN;
    for (Route route : routes()) {
      List<PageRange> own = pages.remove(scripts.size());
      if (own != null) {
        scripts.add(new Script(route, own));
        continue;
      }
      Flaw.unless(route.requests() <= steps.length - next, "too few requests");
      int[] sites = route.requestSites();
      LanePattern[] patterns = new LanePattern[sites.length];
      long[] offsets = new long[sites.length];
      Arrays.fill(last, 0);
      for (int request = 0; request < sites.length; request++, next++) {
        int stored = storedPatterns[next];
        int pattern = stored == EncodedChunk.NEXT_PATTERN ? highest + 1 : stored;
        patterns[request] = known.get(pattern);
        highest = Math.max(highest, pattern);
        if (pattern != EncodedChunk.EMPTY_PATTERN) {
          last[sites[request]] += steps[next];
          offsets[request] = last[sites[request]];
        }
      }
      scripts.add(new Script(new ScriptPage(route, patterns, offsets)));
    }
    Flaw.unless(next == steps.length && pages.isEmpty(), "requests that belong to no script");
    return scripts;
  }

  /** The route of each script. */
  private List<Route> routes() {
    int[] ids = columns.ints(ChunkTable.SCRIPTS, "route");
    int[] newSteps = columns.ints(ChunkTable.SCRIPTS, "new_steps");
    int[] newLoops = columns.ints(ChunkTable.SCRIPTS, "new_loops", 0);
    int[] stretches = columns.ints(ChunkTable.STEPS, "stretch");
    int[] masks = columns.ints(ChunkTable.STEPS, "mask");
    int[] firstSteps = columns.ints(ChunkTable.LOOPS, "first_step");
    int[] endSteps = columns.ints(ChunkTable.LOOPS, "end_step");
    long[] trips = columns.longs(ChunkTable.LOOPS, "trips");
    long[] strides = columns.longs(ChunkTable.LOOP_STRIDES, "stride");
    Route.Builder builder = new Route.Builder(code);
    List<Route> distinct = new ArrayList<>();
    List<Route> routes = new ArrayList<>(ids.length);
    int step = 0;
    int loop = 0;
    int stride = 0;
    for (int script = 0; script < ids.length; script++) {
      if (ids[script] == distinct.size()) {
        int endLoop = Math.addExact(loop, newLoops[script]);
        for (int own = 1; own <= newSteps[script]; own++, step++) {
          builder.step(stretches[step], masks[step]);
          for (; loop < endLoop && endSteps[loop] == own; loop++) {
            stride = builder.loop(firstSteps[loop], trips[loop], strides, stride);
          }
        }
        Flaw.unless(loop == endLoop, "loops that end outside their route");
        distinct.add(builder.build());
      }
      routes.add(distinct.get(ids[script]));
    }
    Flaw.unless(
        step == stretches.length && loop == trips.length && stride == strides.length,
        "steps or loops that belong to no route");
    return routes;
  }

  /** By script. */
  private Map<Integer, List<PageRange>> pages() {
    int[] scripts = columns.ints(ChunkTable.PAGE_RANGES, "script");
    long[] bytes = columns.longs(ChunkTable.PAGE_RANGES, "bytes");
    int[] checksums = columns.ints(ChunkTable.PAGE_RANGES, "crc32");
    long[] instructions = columns.longs(ChunkTable.PAGE_RANGES, "warp_instructions");
    long[] requests = columns.longs(ChunkTable.PAGE_RANGES, "requests");
    Map<Integer, List<PageRange>> pages = new HashMap<>();
    long offset = columns.entry().firstPageByte();
    for (int row = 0; row < scripts.length; offset += bytes[row++]) {
      Flaw.unless(
          bytes[row] > 0 && (offset | instructions[row] | requests[row]) >= 0, "a negative count");
      PageRange range =
          new PageRange(
              pageFile.get(), offset, bytes[row], checksums[row], instructions[row], requests[row]);
      range.verify();
      pages.computeIfAbsent(scripts[row], unused -> new ArrayList<>()).add(range);
    }
    return pages;
  }
}
