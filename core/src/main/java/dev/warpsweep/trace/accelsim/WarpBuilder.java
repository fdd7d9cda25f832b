package dev.warpsweep.trace.accelsim;

import com.carrotsearch.hppc.IntArrayList;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.ChunkBuilder;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Route;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;
import java.util.Arrays;

/** The second pass over a launch: turns each warp's instructions into a route and its requests. */
final class WarpBuilder implements KernelFile.Listener {
  private final Code code;
  private final ChunkBuilder chunks;
  private final Windows windows;
  private final long stackStart;
  private final InferredBuffers regions;
  private final LanePattern[] lastPattern;
  private final IntArrayList stretches = new IntArrayList();
  private final IntArrayList masks = new IntArrayList();
  private final long[] lanes = new long[LanePattern.LANES];
  private LanePattern[] patterns = new LanePattern[64];
  private long[] bases = new long[64];
  private int requests;
  private int nextSite;

  WarpBuilder(
      Header header, Code code, long stackStart, InferredBuffers regions, ChunkBuilder chunks) {
    this.code = code;
    this.chunks = chunks;
    this.stackStart = stackStart;
    this.regions = regions;
    windows = new Windows(header);
    lastPattern = new LanePattern[code.sites().size()];
    Arrays.fill(lastPattern, LanePattern.EMPTY);
  }

  @Override
  public void beginBlock(long block) {
    chunks.beginBlock(block);
  }

  @Override
  public void instruction(Traced instruction, int mask, long[] addresses) {
    if (instruction.stretch >= 0) {
      stretches.add(instruction.stretch);
      masks.add(0);
      nextSite = code.firstSite(instruction.stretch);
    }
    // A line's mask has the predicate in it, so the lanes that run a stretch are those of any line.
    masks.set(masks.size() - 1, masks.get(masks.size() - 1) | mask);
    for (Site site : instruction.sites) {
      int active = windows.lanesOf(site, mask, addresses);
      if (site.access() == Access.MATRIX_LOAD || site.access() == Access.MATRIX_STORE) {
        active &= -1 >>> (LanePattern.LANES - 8 * instruction.opcode.matrices());
      }
      for (int waiting = active; waiting != 0; waiting &= waiting - 1) {
        int lane = Integer.numberOfTrailingZeros(waiting);
        lanes[lane] = address(site, lane, addresses[lane]);
      }
      addRequest(nextSite++, active);
    }
  }

  @Override
  public void endWarp(int warp) {
    chunks.addWarp(new Route(code, stretches.toArray(), masks.toArray()), patterns, bases);
    stretches.clear();
    masks.clear();
    requests = 0;
  }

  private long address(Site site, int lane, long traced) {
    if (site.access() == Access.ASYNC_STORE) {
      // The post-processor drops the shared address of a cp.async; take it to be free of conflicts.
      return (long) lane * site.widthBytes();
    } else if (site.space() == Space.GLOBAL) {
      regions.touch(traced, site.widthBytes());
    }
    return windows.inSpace(site, traced) - (site.space() == Space.LOCAL ? stackStart : 0);
  }

  private void addRequest(int site, int active) {
    if (requests == bases.length) {
      bases = Arrays.copyOf(bases, 2 * requests);
      patterns = Arrays.copyOf(patterns, 2 * requests);
    }
    if (!lastPattern[site].describes(active, lanes)) {
      lastPattern[site] = LanePattern.of(active, lanes);
    }
    patterns[requests] = lastPattern[site];
    bases[requests++] = active == 0 ? 0 : lanes[Integer.numberOfTrailingZeros(active)];
  }
}
