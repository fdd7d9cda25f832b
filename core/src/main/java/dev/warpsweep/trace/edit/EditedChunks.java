package dev.warpsweep.trace.edit;

import dev.warpsweep.trace.BlockRun;
import dev.warpsweep.trace.BlockStrides;
import dev.warpsweep.trace.BlockTemplate;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.ChunkBuilder;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.RecordedWarp;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.WarpCursor;
import dev.warpsweep.trace.WarpRecorder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A launch's chunks with some requests changed, recorded again as they are asked for. An edit can
 * do anything to an address, so a loop or a run of blocks is edited once only if the edited
 * requests are the same all through it, as those to shared memory mostly are.
 */
final class EditedChunks implements Iterator<Chunk> {
  /** Takes requests away, wherever they lead. */
  static final EditedTrace.Edit REMOVAL = (site, mask, lanes) -> 0;

  private final Iterator<Chunk> original;
  private final Code code;
  private final Supplier<EditedTrace.Edit> edits;

  /** Null for a site that is left as it is. */
  private final @Nullable Site[] edited;

  private final WarpRecorder recorder;

  private final long[] lanes = new long[LanePattern.LANES];
  private final Deque<Chunk> ready = new ArrayDeque<>();
  private final IdentityHashMap<BlockTemplate, BlockTemplate> templates = new IdentityHashMap<>();
  private final ChunkBuilder builder;
  private Iterator<BlockRun> runs = Collections.emptyIterator();
  private @Nullable BlockRun run;
  private long block;

  EditedChunks(
      Iterator<Chunk> original,
      Code code,
      int warpsPerBlock,
      Predicate<Site> chosen,
      Supplier<EditedTrace.Edit> edits) {
    this.original = original;
    this.code = code;
    this.edits = edits;
    edited =
        code.sites().stream().map(site -> chosen.test(site) ? site : null).toArray(Site[]::new);
    recorder = new WarpRecorder(code);
    builder = new ChunkBuilder(code, warpsPerBlock, ready::add);
  }

  @Override
  public boolean hasNext() {
    while (ready.isEmpty()) {
      if (run != null && block < run.endBlock()) {
        editNextOf(run);
      } else if (runs.hasNext()) {
        run = runs.next();
        block = run.firstBlock();
      } else if (original.hasNext()) {
        runs = original.next().runs().iterator();
        templates.clear();
      } else {
        builder.flush();
        return !ready.isEmpty();
      }
    }
    return true;
  }

  @Override
  public Chunk next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return ready.remove();
  }

  private void editNextOf(BlockRun blocks) {
    EditedTrace.Edit edit = edits.get();
    BlockStrides strides = blocks.template().strides();
    if (strides != null
        && (REMOVAL.equals(edit) || !moves(strides, site -> edited[site] != null))) {
      BlockTemplate template =
          templates.computeIfAbsent(
              blocks.template(),
              unused ->
                  BlockTemplate.of(warpsOf(blocks, edit), strides.grid(), block, strides.bySite()));
      builder.addBlocks(block, blocks.endBlock() - block, template);
      block = blocks.endBlock();
    } else {
      builder.beginBlock(block);
      warpsOf(blocks, edit).forEach(builder::addWarp);
      block++;
    }
  }

  static boolean moves(BlockStrides strides, IntPredicate sites) {
    long[][] by = strides.bySite();
    return IntStream.range(0, by[0].length)
        .anyMatch(site -> sites.test(site) && (by[0][site] | by[1][site] | by[2][site]) != 0);
  }

  private List<RecordedWarp> warpsOf(BlockRun blocks, EditedTrace.Edit edit) {
    List<RecordedWarp> warps = new ArrayList<>();
    for (int warp = 0; warp < blocks.blockClass().scripts().size(); warp++) {
      RecordedWarp old = blocks.warp(block, warp);
      RecordedWarp folded =
          edit.remembers()
              ? null
              : old.rewritten(
                  site -> edited[site] != null,
                  REMOVAL.equals(edit),
                  (site, mask, addresses) -> edit.apply(code.sites().get(site), mask, addresses));
      warps.add(folded == null ? tripByTrip(old, edit) : folded);
    }
    return warps;
  }

  private RecordedWarp tripByTrip(RecordedWarp warp, EditedTrace.Edit edit) {
    for (WarpCursor cursor = warp.cursor(); cursor.nextStep(); ) {
      int stretch = cursor.stretch();
      recorder.step(stretch, cursor.mask());
      for (int site = code.firstSite(stretch); site < code.firstSite(stretch + 1); site++) {
        LanePattern pattern = cursor.pattern(site);
        Site own = edited[site];
        if (own == null || pattern.mask() == 0) {
          recorder.request(pattern, cursor.base(site));
        } else {
          pattern.addresses(cursor.base(site), lanes);
          recorder.request(edit.apply(own, pattern.mask(), lanes), lanes);
        }
      }
    }
    return recorder.finish();
  }
}
