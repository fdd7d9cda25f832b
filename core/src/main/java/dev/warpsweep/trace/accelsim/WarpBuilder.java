package dev.warpsweep.trace.accelsim;

import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.ChunkBuilder;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;
import dev.warpsweep.trace.WarpRecorder;
import java.util.Arrays;

/** The second pass over a launch: turns each warp's instructions into steps and requests. */
final class WarpBuilder implements KernelFile.Listener {
  private final Code code;
  private final ChunkBuilder chunks;
  private final Windows windows;
  private final long stackStart;
  private final InferredBuffers regions;
  private final WarpRecorder recorder;
  private final long[] lanes = new long[LanePattern.LANES];

  // The step at hand. Its mask is known only at its end, so its requests are held until then.
  private int stretch = -1;
  private int stepMask;
  private int nextSite;
  private final LanePattern[] patterns;
  private final long[] bases;

  WarpBuilder(
      Header header, Code code, long stackStart, InferredBuffers regions, ChunkBuilder chunks) {
    this.code = code;
    this.chunks = chunks;
    this.stackStart = stackStart;
    this.regions = regions;
    windows = new Windows(header);
    recorder = new WarpRecorder(code);
    patterns = new LanePattern[code.siteCount()];
    bases = new long[patterns.length];
    Arrays.fill(patterns, LanePattern.EMPTY);
  }

  @Override
  public void beginBlock(long block) {
    chunks.beginBlock(block);
  }

  @Override
  public void instruction(Traced instruction, int mask, long[] addresses) {
    if (instruction.stretch >= 0) {
      endStep();
      stretch = instruction.stretch;
      nextSite = code.firstSite(instruction.stretch);
    }
    // A line's mask has the predicate in it, so the lanes that run a stretch are those of any line.
    stepMask |= mask;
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
    endStep();
    chunks.addWarp(recorder.finish());
  }

  private void endStep() {
    if (stretch >= 0) {
      recorder.step(stretch, stepMask);
      for (int site = code.firstSite(stretch); site < code.firstSite(stretch + 1); site++) {
        recorder.request(site < nextSite ? patterns[site] : LanePattern.EMPTY, bases[site]);
      }
    }
    stretch = -1;
    stepMask = 0;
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
    if (!patterns[site].describes(active, lanes)) {
      patterns[site] = LanePattern.of(active, lanes);
    }
    bases[site] = active == 0 ? 0 : lanes[Integer.numberOfTrailingZeros(active)];
  }
}
