package dev.warpsweep.trace;

import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.ObjLongConsumer;

/**
 * Consecutive blocks, complete in themselves: the unit in which a trace is written, read and held
 * in memory. A block is named by its linear index in the grid, x fastest.
 *
 * @param runs at least one, in order and with no gaps
 */
public record Chunk(Code code, List<BlockRun> runs) {
  /** Hears a warp's execution in order, with every trip of every loop. */
  public interface Visitor {
    default void warp(long block, int warp) {}

    default void stretch(int stretch, int mask) {}

    /** Called for the sites of the last stretch heard, leaving out empty requests. */
    void request(int site, LanePattern pattern, long base);
  }

  public long firstBlock() {
    return runs.get(0).firstBlock();
  }

  public long endBlock() {
    return runs.get(runs.size() - 1).endBlock();
  }

  public long blocks() {
    return endBlock() - firstBlock();
  }

  public int warpsPerBlock() {
    return runs.get(0).blockClass().scripts().size();
  }

  public long instructions() {
    return runs.stream()
        .mapToLong(run -> Math.multiplyExact(run.count(), run.blockClass().instructions()))
        .reduce(0, Math::addExact);
  }

  /** The requests in which some lane takes part. */
  public long requests() {
    return runs.stream()
        .mapToLong(run -> Math.multiplyExact(run.count(), run.blockClass().requests()))
        .reduce(0, Math::addExact);
  }

  public BlockRun runOf(long block) {
    Objects.checkIndex(block - firstBlock(), blocks());
    int low = 0;
    for (int high = runs.size() - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      if (block < runs.get(middle).endBlock()) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return runs.get(low);
  }

  /** A cursor before the first step of a warp. */
  public WarpCursor cursor(long block, int warp) {
    WarpCursor cursor = new WarpCursor();
    cursor.start(runOf(block), block, warp);
    return cursor;
  }

  /** Gives each script once, in no fixed order, with the number of warps that follow it. */
  public void forEachScript(ObjLongConsumer<Script> action) {
    IdentityHashMap<BlockClass, long[]> blocks = new IdentityHashMap<>();
    for (BlockRun run : runs) {
      blocks.computeIfAbsent(run.blockClass(), unused -> new long[1])[0] += run.count();
    }
    IdentityHashMap<Script, Long> warps = new IdentityHashMap<>();
    blocks.forEach(
        (each, count) -> each.scripts().forEach(s -> warps.merge(s, count[0], Long::sum)));
    warps.forEach(action::accept);
  }

  /** Visits every warp of every block. */
  public void visit(Visitor visitor) {
    for (long block = firstBlock(); block < endBlock(); block++) {
      visit(block, visitor);
    }
  }

  /** Visits the warps of a block, one after another. */
  public void visit(long block, Visitor visitor) {
    for (int warp = 0; warp < warpsPerBlock(); warp++) {
      visit(block, warp, visitor);
    }
  }

  /** A bulk copy comes as {@linkplain BulkCopy#requests plain requests}. */
  public void visit(long block, int warp, Visitor visitor) {
    visitor.warp(block, warp);
    for (WarpCursor cursor = cursor(block, warp); cursor.nextStep(); ) {
      int stretch = cursor.stretch();
      visitor.stretch(stretch, cursor.mask());
      for (int site = code.firstSite(stretch); site < code.firstSite(stretch + 1); site++) {
        if (code.sites().get(site).access().isBulk()) {
          int copy = site;
          code.bulkCopy(site)
              .requests(cursor, (pattern, base) -> visitor.request(copy, pattern, base));
        } else if (cursor.pattern(site).mask() != 0) {
          visitor.request(site, cursor.pattern(site), cursor.base(site));
        }
      }
    }
  }

  /** A hash of its blocks that goes on from that of the chunks before it. */
  public long fingerprint(long before) {
    long hash = before;
    for (BlockRun run : runs) {
      hash =
          Script.mix(
              Script.mix(Script.mix(hash, run.firstBlock()), run.count()), run.blockClass().id());
      hash = Arrays.stream(run.template().origins()).reduce(hash, Script::mix);
      BlockStrides strides = run.template().strides();
      if (strides != null) {
        hash =
            Arrays.stream(strides.bySite())
                .flatMapToLong(Arrays::stream)
                .reduce(Script.mix(hash, strides.block()), Script::mix);
      }
    }
    return hash;
  }

  /** About how much memory it takes. */
  public long heapBytes() {
    HeapEstimate estimate = new HeapEstimate();
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (BlockRun run : runs) {
      BlockTemplate template = run.template();
      estimate.addRun();
      if (template.strides() == null || seen.add(template)) {
        estimate.add(template);
      }
      if (seen.add(run.blockClass())) {
        estimate.add(run.blockClass());
        run.blockClass().scripts().stream().filter(seen::add).forEach(estimate::add);
      }
    }
    return estimate.bytes();
  }
}
