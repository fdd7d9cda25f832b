package dev.warpsweep.trace.store;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.warpsweep.io.parquet.Column;
import dev.warpsweep.io.parquet.EncodedColumn;
import dev.warpsweep.trace.BlockClass;
import dev.warpsweep.trace.BlockRun;
import dev.warpsweep.trace.BlockStrides;
import dev.warpsweep.trace.BlockTemplate;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.PageRange;
import dev.warpsweep.trace.Route;
import dev.warpsweep.trace.Script;
import dev.warpsweep.trace.ScriptPage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** A chunk as compressed row groups. Any thread may make one, and it is small while it waits. */
public final class EncodedChunk {
  static final int EMPTY_PATTERN = 0;

  /** In place of a pattern's index: one more than the highest so far. */
  static final int NEXT_PATTERN = -1;

  /** In place of a template's index: the run is one block, which stands only for itself. */
  static final int NO_TEMPLATE = -1;

  static final List<String> AXES = List.of("x", "y", "z");

  final long firstBlock;
  final long blocks;
  final long instructions;
  final long requests;
  final Map<ChunkTable, List<EncodedColumn>> tables = new EnumMap<>(ChunkTable.class);
  final List<PageRange> pages = new ArrayList<>();

  public EncodedChunk(Chunk chunk) {
    firstBlock = chunk.firstBlock();
    blocks = chunk.blocks();
    instructions = chunk.instructions();
    requests = chunk.requests();
    List<BlockTemplate> stored = putBlocks(chunk.runs());
    putStrides(chunk.code(), stored);
    List<Script> scripts = putWarps(chunk, stored);
    putRoutes(scripts);
    putPages(scripts);
    PatternCodec patterns = PatternCodec.encode(putRequests(chunk.code(), scripts));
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

  private static <T> Column column(String name, List<T> rows, ToLongFunction<T> cell) {
    return Column.of(name, rows.stream().mapToLong(cell).toArray());
  }

  /** Returns the blocks whose warps are stored, in the order first used. */
  private List<BlockTemplate> putBlocks(List<BlockRun> runs) {
    List<BlockTemplate> stored = new ArrayList<>();
    IdentityHashMap<BlockTemplate, Integer> ids = new IdentityHashMap<>();
    int[] templates = new int[runs.size()];
    for (int run = 0; run < templates.length; run++) {
      BlockTemplate template = runs.get(run).template();
      if (template.strides() == null || ids.putIfAbsent(template, ids.size()) == null) {
        stored.add(template);
      }
      templates[run] = template.strides() == null ? NO_TEMPLATE : ids.getOrDefault(template, 0);
    }
    put(
        ChunkTable.BLOCKS,
        column("block", runs, BlockRun::firstBlock),
        column("count", runs, BlockRun::count),
        Column.of("template", templates),
        column("class_id", runs, run -> run.blockClass().id()),
        column("warp_instructions", runs, run -> run.blockClass().instructions()),
        column("requests", runs, run -> run.blockClass().requests()));
    return stored;
  }

  private void putStrides(Code code, List<BlockTemplate> stored) {
    List<BlockStrides> all = stored.stream().flatMap(t -> Stream.ofNullable(t.strides())).toList();
    put(ChunkTable.TEMPLATES, column("block", all, BlockStrides::block));
    Column[] columns = new Column[BlockStrides.AXES];
    for (int axis = 0; axis < columns.length; axis++) {
      LongArrayList strides = new LongArrayList();
      for (BlockStrides each : all) {
        strides.add(each.bySite()[axis], 0, code.siteCount());
      }
      columns[axis] = Column.of(AXES.get(axis), strides.toArray());
    }
    put(ChunkTable.BLOCK_STRIDES, columns);
  }

  /** Returns the scripts in the order first used. */
  private List<Script> putWarps(Chunk chunk, List<BlockTemplate> stored) {
    List<Script> scripts = new ArrayList<>();
    IdentityHashMap<Script, Integer> ids = new IdentityHashMap<>();
    int warpsPerBlock = chunk.warpsPerBlock();
    int[] warpScripts = new int[stored.size() * warpsPerBlock];
    long[] steps = new long[stored.stream().mapToInt(block -> block.origins().length).sum()];
    OriginHistory history = new OriginHistory(warpsPerBlock, chunk.code().siteCount());
    for (int warp = 0, filled = 0; warp < warpScripts.length; warp++) {
      BlockTemplate block = stored.get(warp / warpsPerBlock);
      BlockClass blockClass = block.blockClass();
      Script script = blockClass.script(warp % warpsPerBlock);
      Integer known = ids.putIfAbsent(script, scripts.size());
      warpScripts[warp] = known == null ? scripts.size() : known;
      if (known == null) {
        scripts.add(script);
      }
      long[] expected = history.expectedFor(warp);
      int next = blockClass.firstOrigin(warp % warpsPerBlock);
      for (int site : script.route().sites()) {
        long origin = block.origins()[next++];
        steps[filled++] = origin - expected[site];
        expected[site] = origin;
      }
    }
    put(ChunkTable.WARPS, Column.of("script", warpScripts));
    put(ChunkTable.ORIGINS, Column.of("origin_step", steps));
    return scripts;
  }

  private void putRoutes(List<Script> scripts) {
    Map<Route, Integer> ids = new HashMap<>();
    int[] routes = new int[scripts.size()];
    int[] newSteps = new int[routes.length];
    int[] newLoops = new int[routes.length];
    IntArrayList stretches = new IntArrayList();
    IntArrayList masks = new IntArrayList();
    List<Route.Loop> loops = new ArrayList<>();
    for (int script = 0; script < routes.length; script++) {
      Route route = scripts.get(script).route();
      Integer known = ids.putIfAbsent(route, ids.size());
      routes[script] = known == null ? ids.size() - 1 : known;
      if (known == null) {
        newSteps[script] = route.steps();
        newLoops[script] = route.loops().size();
        route.forEachStep(
            (stretch, mask, times) -> {
              stretches.add(stretch);
              masks.add(mask);
            });
        loops.addAll(route.loops());
      }
    }
    put(
        ChunkTable.SCRIPTS,
        Column.of("route", routes),
        Column.of("new_steps", newSteps),
        Column.of("new_loops", newLoops));
    put(
        ChunkTable.STEPS,
        Column.of("stretch", stretches.toArray()),
        Column.of("mask", masks.toArray()));
    put(
        ChunkTable.LOOPS,
        Column.of("first_step", loops.stream().mapToInt(Route.Loop::firstStep).toArray()),
        Column.of("end_step", loops.stream().mapToInt(Route.Loop::endStep).toArray()),
        column("trips", loops, Route.Loop::trips));
    LongArrayList strides = new LongArrayList();
    loops.forEach(loop -> strides.add(loop.strides()));
    put(ChunkTable.LOOP_STRIDES, Column.of("stride", strides.toArray()));
  }

  private void putPages(List<Script> scripts) {
    IntArrayList owners = new IntArrayList();
    for (int script = 0; script < scripts.size(); script++) {
      for (PageRange range : scripts.get(script).pageRanges()) {
        owners.add(script);
        pages.add(range);
      }
    }
    put(
        ChunkTable.PAGE_RANGES,
        Column.of("script", owners.toArray()),
        column("bytes", pages, PageRange::bytes),
        Column.of("crc32", pages.stream().mapToInt(PageRange::checksum).toArray()),
        column("warp_instructions", pages, PageRange::instructions),
        column("requests", pages, PageRange::requests));
  }

  /** Returns the patterns in the order first used. */
  @SuppressWarnings("ReferenceEquality") // A shortcut only: a site mostly repeats one object.
  private List<LanePattern> putRequests(Code code, List<Script> scripts) {
    List<ScriptPage> wholes = scripts.stream().flatMap(s -> Stream.ofNullable(s.whole())).toList();
    int[] stored = new int[wholes.stream().mapToInt(page -> page.patterns().length).sum()];
    long[] steps = new long[stored.length];
    Map<LanePattern, Integer> ids = new LinkedHashMap<>(Map.of(LanePattern.EMPTY, EMPTY_PATTERN));
    LanePattern[] lastPattern = new LanePattern[code.siteCount()];
    int[] lastId = new int[lastPattern.length];
    long[] lastOffset = new long[lastPattern.length];
    int filled = 0;
    for (ScriptPage page : wholes) {
      int[] sites = page.route().requestSites();
      Arrays.fill(lastOffset, 0);
      for (int request = 0; request < sites.length; request++, filled++) {
        int site = sites[request];
        LanePattern pattern = page.patterns()[request];
        if (pattern.mask() == 0) {
          continue;
        }
        stored[filled] = lastId[site];
        if (pattern != lastPattern[site]) {
          Integer known = ids.putIfAbsent(pattern, ids.size());
          stored[filled] = known == null ? NEXT_PATTERN : known;
          lastId[site] = known == null ? ids.size() - 1 : known;
          lastPattern[site] = pattern;
        }
        steps[filled] = page.offsets()[request] - lastOffset[site];
        lastOffset[site] = page.offsets()[request];
      }
    }
    put(ChunkTable.REQUESTS, Column.of("pattern", stored), Column.of("offset_step", steps));
    return List.copyOf(ids.keySet());
  }
}
