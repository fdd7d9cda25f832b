package dev.warpsweep.trace.store;

import dev.warpsweep.io.parquet.Column;
import dev.warpsweep.io.parquet.EncodedColumn;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Route;
import dev.warpsweep.trace.Script;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A chunk as compressed row groups. Any thread may make one, and it is small while it waits. */
public final class EncodedChunk {
  /** In place of a pattern's index: one more than the highest so far. */
  static final int NEXT_PATTERN = -1;

  final long firstBlock;
  final Map<ChunkTable, List<EncodedColumn>> tables = new EnumMap<>(ChunkTable.class);
  long instructions;
  long requests;

  public EncodedChunk(Code code, Chunk chunk) {
    firstBlock = chunk.firstBlock();
    putBlocks(chunk);
    put(ChunkTable.WARPS, Column.of("script", chunk.warpScripts()));
    putOrigins(code, chunk);
    putScripts(chunk.scripts());
    putRequests(chunk.scripts());
    PatternCodec patterns = PatternCodec.encode(chunk.patterns());
    put(
        ChunkTable.PATTERNS,
        Column.of("mask", patterns.masks()),
        Column.of("unit_log2", patterns.unitLog2()),
        Column.of("scattered", patterns.scattered()));
    put(ChunkTable.LANES, Column.of("running_total", patterns.totals()));
  }

  private void put(ChunkTable table, Column... columns) {
    tables.put(table, Stream.of(columns).map(EncodedColumn::of).toList());
  }

  private void putBlocks(Chunk chunk) {
    int[] scriptRequests = chunk.scripts().stream().mapToInt(Script::requests).toArray();
    long[] blockInstructions = new long[chunk.blocks()];
    long[] blockRequests = new long[chunk.blocks()];
    for (int warp = 0; warp < chunk.warpScripts().length; warp++) {
      int block = warp / chunk.warpsPerBlock();
      blockInstructions[block] += chunk.script(warp).route().instructions();
      blockRequests[block] += scriptRequests[chunk.warpScripts()[warp]];
    }
    instructions = LongStream.of(blockInstructions).sum();
    requests = LongStream.of(blockRequests).sum();
    put(
        ChunkTable.BLOCKS,
        Column.of("block", LongStream.range(firstBlock, firstBlock + chunk.blocks()).toArray()),
        Column.of("warp_instructions", blockInstructions),
        Column.of("requests", blockRequests));
  }

  private void putOrigins(Code code, Chunk chunk) {
    int warps = chunk.warpScripts().length;
    long[] steps =
        new long[IntStream.range(0, warps).map(w -> chunk.script(w).route().sites().length).sum()];
    OriginHistory history = new OriginHistory(chunk.warpsPerBlock(), code.sites().size());
    int filled = 0;
    for (int warp = 0; warp < warps; warp++) {
      long[] expected = history.expectedFor(warp);
      int next = chunk.firstOrigin()[warp];
      for (int site : chunk.script(warp).route().sites()) {
        long origin = chunk.origins()[next++];
        steps[filled++] = origin - expected[site];
        expected[site] = origin;
      }
    }
    put(ChunkTable.ORIGINS, Column.of("origin_step", steps));
  }

  private void putScripts(List<Script> scripts) {
    Map<Route, Integer> ids = new LinkedHashMap<>();
    int[] routes = new int[scripts.size()];
    int[] newSteps = new int[scripts.size()];
    for (int script = 0; script < routes.length; script++) {
      Route route = scripts.get(script).route();
      Integer known = ids.putIfAbsent(route, ids.size());
      routes[script] = known == null ? ids.size() - 1 : known;
      newSteps[script] = known == null ? route.stretches().length : 0;
    }
    int[] stretches = new int[IntStream.of(newSteps).sum()];
    int[] masks = new int[stretches.length];
    int filled = 0;
    for (Route route : ids.keySet()) {
      System.arraycopy(route.stretches(), 0, stretches, filled, route.stretches().length);
      System.arraycopy(route.masks(), 0, masks, filled, route.stretches().length);
      filled += route.stretches().length;
    }
    put(ChunkTable.SCRIPTS, Column.of("route", routes), Column.of("new_steps", newSteps));
    put(ChunkTable.STEPS, Column.of("stretch", stretches), Column.of("mask", masks));
  }

  private void putRequests(List<Script> scripts) {
    int[] patterns = new int[scripts.stream().mapToInt(script -> script.patterns().length).sum()];
    long[] steps = new long[patterns.length];
    int filled = 0;
    int highest = Chunk.EMPTY_PATTERN;
    for (Script script : scripts) {
      int[] slots = script.route().slots();
      long[] last = new long[script.route().sites().length];
      for (int request = 0; request < slots.length; request++, filled++) {
        int pattern = script.patterns()[request];
        patterns[filled] = pattern == highest + 1 ? NEXT_PATTERN : pattern;
        highest = Math.max(highest, pattern);
        if (pattern != Chunk.EMPTY_PATTERN) {
          steps[filled] = script.offsets()[request] - last[slots[request]];
          last[slots[request]] = script.offsets()[request];
        }
      }
    }
    put(ChunkTable.REQUESTS, Column.of("pattern", patterns), Column.of("offset_step", steps));
  }
}
