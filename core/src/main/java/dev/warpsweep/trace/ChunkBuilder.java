package dev.warpsweep.trace;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Gathers warps into chunks, storing once what they have in common. Not thread-safe. */
public final class ChunkBuilder {
  /** A chunk ends at the first block that takes it past this many numbers: about 8 MiB. */
  private static final long CHUNK_VALUES = 1 << 20;

  private final int warpsPerBlock;
  private final Consumer<Chunk> sink;
  private final Map<LanePattern, Integer> patternIds = new HashMap<>();
  private final List<LanePattern> patterns = new ArrayList<>();
  private final Map<Route, Route> routes = new HashMap<>();
  private final List<Script> scripts = new ArrayList<>();
  private final Map<Long, Integer> scriptsByHash = new HashMap<>();
  private final IntArrayList warpScripts = new IntArrayList();
  private final IntArrayList firstOrigin = new IntArrayList();
  private final LanePattern[] lastPattern;
  private final int[] lastPatternId;
  private final boolean[] originKnown;
  private long[] origins = new long[1024];
  private int originCount;
  private int[] ids = new int[0];
  private long[] offsets = new long[0];
  private long firstBlock;
  private long values;

  public ChunkBuilder(Code code, int warpsPerBlock, Consumer<Chunk> sink) {
    this.warpsPerBlock = warpsPerBlock;
    this.sink = sink;
    lastPattern = new LanePattern[code.sites().size()];
    lastPatternId = new int[lastPattern.length];
    originKnown = new boolean[lastPattern.length];
    reset();
  }

  /** Starts a block, whose warps follow in order. A gap in the numbers starts a new chunk. */
  public void beginBlock(long block) {
    if (values >= CHUNK_VALUES || block != firstBlock + warpScripts.size() / warpsPerBlock) {
      flush();
      firstBlock = block;
    }
  }

  /** Adds a warp, given the pattern and base address of each request of its route. */
  public void addWarp(Route route, LanePattern[] requestPatterns, long[] bases) {
    int[] slots = route.slots();
    int[] sites = route.sites();
    makeRoom(slots.length, sites.length);
    Arrays.fill(originKnown, 0, sites.length, false);
    long hash = route.hashCode();
    for (int request = 0; request < slots.length; request++) {
      int slot = slots[request];
      int id = idOf(requestPatterns[request], sites[slot]);
      long offset = 0;
      if (id != Chunk.EMPTY_PATTERN) {
        if (!originKnown[slot]) {
          originKnown[slot] = true;
          origins[originCount + slot] = bases[request];
        }
        offset = bases[request] - origins[originCount + slot];
      }
      ids[request] = id;
      offsets[request] = offset;
      hash = hash * 0x9e3779b97f4a7c15L + (offset + ((long) id << 40));
    }
    warpScripts.add(scriptOf(route, hash));
    firstOrigin.add(originCount);
    originCount += sites.length;
    values += 1 + sites.length;
  }

  /** Hands on the blocks gathered so far. Call it after the last block. */
  public void flush() {
    if (warpScripts.size() > 0) {
      sink.accept(
          new Chunk(
              firstBlock,
              warpsPerBlock,
              warpScripts.toArray(),
              firstOrigin.toArray(),
              Arrays.copyOf(origins, originCount),
              List.copyOf(scripts),
              List.copyOf(patterns)));
      reset();
    }
  }

  private void makeRoom(int requests, int sites) {
    if (ids.length < requests) {
      ids = new int[requests];
      offsets = new long[requests];
    }
    if (origins.length < originCount + sites) {
      origins = Arrays.copyOf(origins, 2 * (originCount + sites));
    }
    Arrays.fill(origins, originCount, originCount + sites, 0);
  }

  @SuppressWarnings("ReferenceEquality") // A shortcut only: a site mostly repeats one object.
  private int idOf(LanePattern pattern, int site) {
    if (pattern != lastPattern[site]) {
      Integer id = patternIds.putIfAbsent(pattern, patterns.size());
      if (id == null) {
        id = patterns.size();
        patterns.add(pattern);
        values += pattern.activeLanes();
      }
      lastPattern[site] = pattern;
      lastPatternId[site] = id;
    }
    return lastPatternId[site];
  }

  private int scriptOf(Route route, long hash) {
    int length = route.slots().length;
    Integer known = scriptsByHash.get(hash);
    if (known != null) {
      Script script = scripts.get(known);
      if (script.route().equals(route)
          && Arrays.equals(script.patterns(), 0, length, ids, 0, length)
          && Arrays.equals(script.offsets(), 0, length, offsets, 0, length)) {
        return known;
      }
    }
    Route shared = routes.putIfAbsent(route, route);
    if (shared == null) {
      shared = route;
      values += route.stretches().length;
    }
    scriptsByHash.put(hash, scripts.size());
    scripts.add(new Script(shared, Arrays.copyOf(ids, length), Arrays.copyOf(offsets, length)));
    values += length;
    return scripts.size() - 1;
  }

  private void reset() {
    patternIds.clear();
    patterns.clear();
    patternIds.put(LanePattern.EMPTY, Chunk.EMPTY_PATTERN);
    patterns.add(LanePattern.EMPTY);
    Arrays.fill(lastPattern, LanePattern.EMPTY);
    Arrays.fill(lastPatternId, Chunk.EMPTY_PATTERN);
    routes.clear();
    scripts.clear();
    scriptsByHash.clear();
    warpScripts.clear();
    firstOrigin.clear();
    originCount = 0;
    values = 0;
  }
}
