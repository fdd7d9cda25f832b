package dev.warpsweep.trace;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gathers blocks into chunks, storing once what they have in common. Blocks come in rising order,
 * singly by {@link #beginBlock} and {@link #addWarp} or many at once by {@link #addBlocks}. A gap
 * in their numbers starts a new chunk. Not thread-safe.
 */
public final class ChunkBuilder {
  /** A chunk ends at the first block that takes it past this size. */
  private static final long CHUNK_BYTES = 8 << 20;

  /**
   * A script that takes more than this for each warp that follows it goes to a file in pages. A
   * replay holds the scripts of all resident warps, of which a large GPU has over 8,000.
   */
  private static final long WARP_BYTES = 40 << 10;

  private final Code code;
  private final int warpsPerBlock;
  private final Consumer<Chunk> sink;
  private final List<BlockRun> runs = new ArrayList<>();
  private final Map<Script, Script> scripts = new HashMap<>();
  private final Map<List<Script>, BlockClass> classes = new HashMap<>();

  /** What the chunk holds in place of each script and template that it was given. */
  private final IdentityHashMap<Script, Script> givenScripts = new IdentityHashMap<>();

  private final IdentityHashMap<BlockTemplate, BlockTemplate> templates = new IdentityHashMap<>();
  private final IdentityHashMap<Script, Long> largeScripts = new IdentityHashMap<>();
  private final List<RecordedWarp> warps = new ArrayList<>();
  private final List<Script> blockScripts = new ArrayList<>();
  private HeapEstimate size = new HeapEstimate();
  private @Nullable BlockClass lastClass;
  private long block;

  public ChunkBuilder(Code code, int warpsPerBlock, Consumer<Chunk> sink) {
    this.code = code;
    this.warpsPerBlock = warpsPerBlock;
    this.sink = sink;
  }

  /** Starts a block, whose warps follow in order. */
  public void beginBlock(long number) {
    requireWholeBlock();
    if (size.bytes() >= CHUNK_BYTES
        || (!runs.isEmpty() && number != runs.get(runs.size() - 1).endBlock())) {
      flush();
    }
    block = number;
  }

  public void addWarp(RecordedWarp warp) {
    warps.add(warp);
    blockScripts.add(shared(warp.script()));
    if (warps.size() == warpsPerBlock) {
      BlockClass blockClass = classOf(blockScripts);
      BlockTemplate own =
          new BlockTemplate(blockClass, BlockTemplate.originsOf(blockClass, warps), null);
      size.add(own);
      size.addRun();
      runs.add(new BlockRun(block++, 1, own));
      warps.clear();
      blockScripts.clear();
    }
  }

  /** Adds a warp with every request of site {@code s} moved by {@code shiftBySite[s]}. */
  public void addWarp(RecordedWarp warp, long[] shiftBySite) {
    addWarp(warp.shifted(shiftBySite));
  }

  /**
   * Adds {@code count} consecutive blocks that follow a template. Its own block need not be among
   * them. Giving the same template again costs next to nothing.
   */
  public void addBlocks(long firstBlock, long count, BlockTemplate template) {
    if (count < 1
        || template.strides() == null
        || template.blockClass().scripts().size() != warpsPerBlock) {
      throw new IllegalArgumentException("a run needs blocks, strides and all of a block's warps");
    }
    beginBlock(firstBlock);
    BlockTemplate own = templates.get(template);
    if (own == null) {
      List<Script> sharedScripts =
          template.blockClass().scripts().stream().map(this::shared).toList();
      own = new BlockTemplate(classOf(sharedScripts), template.origins(), template.strides());
      templates.put(template, own);
      size.add(own);
    } else if (runs.get(runs.size() - 1).template().equals(own)) {
      BlockRun last = runs.remove(runs.size() - 1);
      runs.add(new BlockRun(last.firstBlock(), last.count() + count, own));
      return;
    }
    size.addRun();
    runs.add(new BlockRun(firstBlock, count, own));
  }

  /** Hands on the blocks gathered so far. Call it after the last block. */
  public void flush() {
    requireWholeBlock();
    if (runs.isEmpty()) {
      return;
    }
    Chunk chunk = new Chunk(code, List.copyOf(runs));
    chunk = largeScripts.isEmpty() ? chunk : withPages(chunk);
    runs.clear();
    scripts.clear();
    classes.clear();
    givenScripts.clear();
    templates.clear();
    largeScripts.clear();
    lastClass = null;
    size = new HeapEstimate();
    sink.accept(chunk);
  }

  private Script shared(Script script) {
    Script known = givenScripts.get(script);
    if (known == null) {
      known = scripts.putIfAbsent(script, script);
      if (known == null) {
        known = script;
        long bytes = size.add(script);
        if (bytes > WARP_BYTES && script.whole != null) {
          largeScripts.put(script, bytes);
        }
      } else if (givenScripts.size() > 2 * warpsPerBlock) {
        // These are copies, which the chunk's size does not count.
        givenScripts.clear();
      }
      givenScripts.put(script, known);
    }
    return known;
  }

  private BlockClass classOf(List<Script> own) {
    if (lastClass == null || !lastClass.scripts().equals(own)) {
      lastClass = classes.get(own);
      if (lastClass == null) {
        lastClass = new BlockClass(own);
        classes.put(lastClass.scripts(), lastClass);
        size.add(lastClass);
      }
    }
    return lastClass;
  }

  private Chunk withPages(Chunk chunk) {
    IdentityHashMap<Script, Script> paged = new IdentityHashMap<>();
    chunk.forEachScript(
        (script, followers) -> {
          if (largeScripts.getOrDefault(script, 0L) / followers > WARP_BYTES) {
            paged.put(script, inPages(Objects.requireNonNull(script.whole)));
          }
        });
    IdentityHashMap<BlockClass, BlockClass> newClasses = new IdentityHashMap<>();
    for (BlockClass old : classes.values()) {
      newClasses.put(
          old, new BlockClass(old.scripts().stream().map(s -> paged.getOrDefault(s, s)).toList()));
    }
    IdentityHashMap<BlockTemplate, BlockTemplate> newTemplates = new IdentityHashMap<>();
    List<BlockRun> newRuns = new ArrayList<>();
    for (BlockRun run : runs) {
      BlockClass newClass = Objects.requireNonNull(newClasses.get(run.blockClass()));
      BlockTemplate template =
          newTemplates.computeIfAbsent(
              run.template(), old -> new BlockTemplate(newClass, old.origins(), old.strides()));
      newRuns.add(new BlockRun(run.firstBlock(), run.count(), template));
    }
    return new Chunk(code, newRuns);
  }

  private Script inPages(ScriptPage whole) {
    Set<Integer> stretches = new LinkedHashSet<>();
    whole.route().forEachStep((stretch, mask, times) -> stretches.add(stretch));
    return new Script(Route.outline(code, stretches), List.of(PageRange.spill(whole)));
  }

  private void requireWholeBlock() {
    if (!warps.isEmpty()) {
      throw new IllegalStateException("block " + block + " has only " + warps.size() + " warps");
    }
  }
}
