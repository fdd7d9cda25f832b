package dev.warpsweep.trace.store;

import dev.warpsweep.trace.BlockClass;
import dev.warpsweep.trace.BlockRun;
import dev.warpsweep.trace.BlockStrides;
import dev.warpsweep.trace.BlockTemplate;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Script;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * With {@link ScriptDecoder}, the reverse of {@link EncodedChunk}. Every index is checked, so that
 * a replay need not.
 */
final class ChunkDecoder {
  private final Code code;
  private final Launch launch;
  private final ChunkColumns columns;
  private final List<Script> scripts;
  private final int[] warpScripts;
  private final long[] originSteps;
  private final OriginHistory history;
  private final Map<IntBuffer, BlockClass> classes = new HashMap<>();
  private @Nullable BlockClass lastClass;
  private int nextWarp;
  private int nextOrigin;

  ChunkDecoder(Code code, Launch launch, ChunkColumns columns, List<Script> scripts) {
    this.code = code;
    this.launch = launch;
    this.columns = columns;
    this.scripts = scripts;
    warpScripts = columns.ints(ChunkTable.WARPS, "script");
    originSteps = columns.longs(ChunkTable.ORIGINS, "origin_step");
    Flaw.unless(warpScripts.length >= launch.warpsPerBlock(), "a wrong number of warps");
    history = new OriginHistory(launch.warpsPerBlock(), code.siteCount());
  }

  Chunk decode() {
    long[] counts = columns.longs(ChunkTable.BLOCKS, "count", 1);
    int[] templateIds = columns.ints(ChunkTable.BLOCKS, "template", EncodedChunk.NO_TEMPLATE);
    long[] instructions = columns.longs(ChunkTable.BLOCKS, "warp_instructions");
    long[] requests = columns.longs(ChunkTable.BLOCKS, "requests");
    List<BlockStrides> strides = strides();
    List<BlockTemplate> templates = new ArrayList<>();
    List<BlockRun> runs = new ArrayList<>(counts.length);
    long block = columns.entry().firstBlock();
    for (int run = 0; run < counts.length; run++) {
      int id = templateIds[run];
      if (id == templates.size()) {
        templates.add(nextBlock(strides.get(id)));
      }
      BlockTemplate template = id == EncodedChunk.NO_TEMPLATE ? nextBlock(null) : templates.get(id);
      Flaw.unless(
          counts[run] == 1 || (counts[run] > 1 && template.strides() != null),
          "a wrong number of blocks in a run");
      // A wrong number of trips shows here, before anything follows them.
      Flaw.unless(
          template.blockClass().instructions() == instructions[run]
              && template.blockClass().requests() == requests[run],
          "a block whose work is not what the index says");
      runs.add(new BlockRun(block, counts[run], template));
      block = Math.addExact(block, counts[run]);
    }
    Flaw.unless(nextWarp == warpScripts.length, "a wrong number of warps");
    Flaw.unless(nextOrigin == originSteps.length, "origins that belong to no warp");
    Chunk chunk = new Chunk(code, runs);
    Flaw.unless(chunk.blocks() == columns.entry().blocks(), "a wrong number of blocks");
    Flaw.unless(chunk.instructions() >= 0 && chunk.requests() >= 0, "a negative amount of work");
    return chunk;
  }

  private List<BlockStrides> strides() {
    long[] blocks = columns.longs(ChunkTable.TEMPLATES, "block");
    int sites = code.siteCount();
    Flaw.unless(
        columns.rows(ChunkTable.BLOCK_STRIDES) == (long) blocks.length * sites,
        "a wrong number of strides");
    List<long[]> axes =
        EncodedChunk.AXES.stream().map(x -> columns.longs(ChunkTable.BLOCK_STRIDES, x)).toList();
    List<BlockStrides> all = new ArrayList<>();
    for (long block : blocks) {
      int from = all.size() * sites;
      all.add(
          new BlockStrides(
              launch.grid(),
              Objects.checkIndex(block, launch.grid().count()),
              axes.stream()
                  .map(axis -> Arrays.copyOfRange(axis, from, from + sites))
                  .toArray(long[][]::new)));
    }
    return all;
  }

  private BlockTemplate nextBlock(@Nullable BlockStrides strides) {
    int end = nextWarp + launch.warpsPerBlock();
    BlockClass blockClass =
        lastClass != null
                && Arrays.equals(
                    warpScripts,
                    nextWarp - launch.warpsPerBlock(),
                    nextWarp,
                    warpScripts,
                    nextWarp,
                    end)
            ? lastClass
            : classes.computeIfAbsent(
                IntBuffer.wrap(warpScripts, nextWarp, launch.warpsPerBlock()),
                ids ->
                    new BlockClass(
                        Arrays.stream(warpScripts, ids.position(), ids.limit())
                            .mapToObj(scripts::get)
                            .toList()));
    lastClass = blockClass;
    long[] origins = new long[blockClass.firstOrigin(launch.warpsPerBlock())];
    int filled = 0;
    for (Script script : blockClass.scripts()) {
      long[] expected = history.expectedFor(nextWarp++);
      for (int site : script.route().sites()) {
        expected[site] += originSteps[nextOrigin++];
        origins[filled++] = expected[site];
      }
    }
    return new BlockTemplate(blockClass, origins, strides);
  }
}
