package dev.warpsweep.capture.instrument.lower;

import com.carrotsearch.hppc.IntArrayList;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Generic;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Space;
import dev.warpsweep.trace.WarpRecorder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How to turn any log with one PTX path into machine requests: the route, and for each request the
 * logged accesses whose lanes make it up. Most warps share a few plans.
 */
final class Plan {
  /** In place of a logged access: the request is the same for every warp. */
  private static final int FIXED = -1;

  final int[] path;
  final int[] blocks;
  final int[] masks;

  final LanePattern[] patterns;
  final long[] bases;
  private final Binding[] bindings;
  private final int[] sites;
  // A logged access to take whole, FIXED, or -2 minus a place in parts.
  private final int[] sources;
  // A count, then that many pairs of a logged access and the lanes to take from it.
  private final int[] parts;

  private Plan(Builder built) {
    path = built.log.path.toArray();
    blocks = built.blocks.toArray();
    masks = built.masks.toArray();
    bindings = built.lowering.bindings;
    sites = built.sites.toArray();
    sources = built.sources.toArray();
    parts = built.parts.toArray();
    patterns = built.fixedPatterns.toArray(LanePattern[]::new);
    bases = Arrays.stream(built.fixedBases.toArray()).asLongStream().toArray();
  }

  int size() {
    return path.length + 4 * sites.length + parts.length;
  }

  /**
   * Fills {@link #patterns} and {@link #bases} from a log.
   *
   * @param lastPattern for each machine site, the pattern that it had last
   */
  void apply(WarpLog log, long[] lanes, LanePattern[] lastPattern) {
    for (int request = 0; request < sources.length; request++) {
      int source = sources[request];
      int site = sites[request];
      if (source >= 0) {
        patterns[request] = log.patterns[source];
        bases[request] = bindings[site].address(log.bases[source]);
      } else if (source != FIXED) {
        int mask = reshape(bindings[site], gather(log, -2 - source, lanes), lanes);
        if (!lastPattern[site].describes(mask, lanes)) {
          lastPattern[site] = LanePattern.of(mask, lanes);
        }
        patterns[request] = lastPattern[site];
        bases[request] = mask == 0 ? 0 : lanes[Integer.numberOfTrailingZeros(mask)];
      }
    }
  }

  /** Records the warp that was applied last. Each of its blocks must be one stretch, run once. */
  void record(Code code, WarpRecorder recorder) {
    for (int step = 0, request = 0; step < blocks.length; step++) {
      recorder.step(blocks[step], masks[step]);
      for (int end = request + code.siteCount(blocks[step]); request < end; request++) {
        recorder.request(patterns[request], bases[request]);
      }
    }
  }

  private int gather(WarpLog log, int at, long[] lanes) {
    int mask = 0;
    for (int part = 0; part < parts[at]; part++) {
      int record = parts[at + 1 + 2 * part];
      int taken = parts[at + 2 + 2 * part];
      for (int waiting = taken; waiting != 0; waiting &= waiting - 1) {
        int lane = Integer.numberOfTrailingZeros(waiting);
        lanes[lane] = log.bases[record] + log.patterns[record].offsetOfLane(lane);
      }
      mask |= taken;
    }
    return mask;
  }

  /** Turns PTX addresses into the machine site's own, and returns the lanes that remain. */
  private static int reshape(Binding binding, int active, long[] lanes) {
    boolean tile = binding.form() == Binding.Form.TILE;
    int mask = tile ? Tiles.expand(binding, lanes) : active;
    mask = binding.form() == Binding.Form.LEADER ? Integer.lowestOneBit(mask) : mask;
    for (int waiting = mask; waiting != 0; waiting &= waiting - 1) {
      int lane = Integer.numberOfTrailingZeros(waiting);
      long address = tile ? lanes[lane] : binding.address(lanes[lane]);
      if (binding.source().space() == null) {
        // A generic load of constant memory goes the global way, to the bank's copy there.
        Space space = Generic.spaceOf(address);
        boolean viaGlobal = space == Space.CONSTANT && binding.site().space() == Space.GLOBAL;
        mask &= viaGlobal || space == binding.site().space() ? -1 : ~(1 << lane);
        address = viaGlobal ? address : Generic.inSpace(address);
      }
      lanes[lane] = address;
    }
    return mask;
  }

  /**
   * Takes a warp's machine blocks in order, each followed by the parts and the end of its requests.
   */
  static final class Builder {
    private final Lowering lowering;
    private final WarpLog log;
    private final IntArrayList blocks = new IntArrayList();
    private final IntArrayList masks = new IntArrayList();
    private final IntArrayList sites = new IntArrayList();
    private final IntArrayList sources = new IntArrayList();
    private final IntArrayList parts = new IntArrayList();
    private final IntArrayList open = new IntArrayList();
    private final List<LanePattern> fixedPatterns = new ArrayList<>();
    private final IntArrayList fixedBases = new IntArrayList();
    private final Map<Integer, LanePattern> broadcasts = new HashMap<>();

    Builder(Lowering lowering, WarpLog log) {
      this.lowering = lowering;
      this.log = log;
    }

    void block(int block, int mask) {
      blocks.add(block);
      masks.add(mask);
    }

    void part(int record, int mask) {
      if (record < 0) {
        return;
      }
      for (int at = 0; at < open.size(); at += 2) {
        if (open.get(at) == record) {
          open.set(at + 1, open.get(at + 1) | mask);
          return;
        }
      }
      open.add(record);
      open.add(mask);
    }

    void request(int site, int blockMask, int frame) {
      Binding binding = lowering.bindings[site];
      boolean spill = binding.form() == Binding.Form.SPILL;
      sites.add(site);
      fixedPatterns.add(spill ? broadcast(blockMask) : LanePattern.EMPTY);
      fixedBases.add(spill ? frame + (int) binding.offset() : 0);
      if (open.size() == 0) {
        sources.add(FIXED);
      } else if (open.size() == 2
          && open.get(1) == log.patterns[open.get(0)].mask()
          && binding.keepsPattern()) {
        sources.add(open.get(0));
      } else {
        sources.add(-2 - parts.size());
        parts.add(open.size() / 2);
        for (int at = 0; at < open.size(); at++) {
          parts.add(open.get(at));
        }
      }
      open.clear();
    }

    Plan build() {
      return new Plan(this);
    }

    private LanePattern broadcast(int mask) {
      return broadcasts.computeIfAbsent(
          mask, lanes -> new LanePattern(lanes, new long[Integer.bitCount(lanes)]));
    }
  }
}
