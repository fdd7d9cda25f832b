package dev.warpsweep.capture.instrument.lower;

import com.carrotsearch.hppc.IntArrayList;
import dev.warpsweep.BadInputException;
import dev.warpsweep.isa.ptx.FlowOrder;
import dev.warpsweep.isa.sass.MachineBlock;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Lanes of one warp that have the same PTX path, and their way through the machine code. */
final class LaneGroup {
  private static final int NO_RECORD = -1;
  private static final int TOLERATED_SKIPS = 32;

  final int mask;

  // An entry for each machine block run: the block, the call depth, and where the frame starts.
  final IntArrayList blocks = new IntArrayList();
  final IntArrayList depths = new IntArrayList();
  final IntArrayList frames = new IntArrayList();

  /** For each site of those blocks, the access in the log that it carries out, or -1. */
  final IntArrayList records = new IntArrayList();

  private final Lowering lowering;
  private final int[] tokens;
  // The accesses of token t are firstAccess[t] up to firstAccess[t + 1], in rising order of site.
  private final IntArrayList firstAccess = new IntArrayList();
  private final IntArrayList accessSites = new IntArrayList();
  private final IntArrayList accessRecords = new IntArrayList();
  // The tokens of PTX block b are visits[firstVisit[b]] up to visits[firstVisit[b + 1]].
  private final int[] firstVisit;
  private final int[] visits;
  private final int[] nextVisit;
  private final int[] lastUsed;

  LaneGroup(Lowering lowering, Aligner aligner, IntArrayList log, int mask) {
    this.lowering = lowering;
    this.mask = mask;
    tokens = readTokens(log);
    firstVisit = new int[lowering.kernel.blocks().size() + 1];
    for (int token : tokens) {
      firstVisit[(token >> 1) + 1]++;
    }
    for (int block = 1; block < firstVisit.length; block++) {
      firstVisit[block] += firstVisit[block - 1];
    }
    visits = new int[tokens.length];
    int[] filled = firstVisit.clone();
    for (int at = 0; at < tokens.length; at++) {
      visits[filled[tokens[at] >> 1]++] = at;
    }
    nextVisit = firstVisit.clone();
    lastUsed = new int[lowering.cursors];
    Arrays.fill(lastUsed, -1);
    walk(aligner);
  }

  private int[] readTokens(IntArrayList log) {
    IntArrayList path = new IntArrayList();
    FlowOrder order = lowering.ptxOrder;
    int previous = -1;
    int looped = 0;
    int record = 0;
    for (int at = 0; at < log.size(); at += 2) {
      int what = log.get(at);
      boolean mine = (log.get(at + 1) & mask) != 0;
      if (what < 0) {
        if (mine && lowering.witnesses.shows(previous)) {
          accessSites.add(~what);
          accessRecords.add(record);
        }
        record++;
      } else if (mine) {
        looped |= previous >= 0 && order.isHeader(what) && order.inLoop(previous, what) ? 1 : 0;
        previous = what;
        if (lowering.witnesses.shows(what)) {
          path.add(2 * what + looped);
          firstAccess.add(accessSites.size());
          looped = 0;
        }
      }
    }
    firstAccess.add(accessSites.size());
    return path.toArray();
  }

  private void walk(Aligner aligner) {
    aligner.follow(tokens);
    IntArrayList stack = new IntArrayList();
    int frame = 0;
    int at = 0;
    int skipped = 0;
    for (int block = 0; block != Aligner.EXIT; ) {
      Aligner.Choice choice = aligner.choose(block, at);
      int depth = stack.size() / 2;
      step(block, depth, frame);
      resolve(block, at, at + choice.consumed());
      at += choice.consumed();
      skipped += choice.skipped();
      MachineBlock machine = lowering.graph.blocks().get(block);
      for (int helper : lowering.helperPath(block)) {
        step(helper, depth + 1, frame);
      }
      takeDetours(aligner, block, choice.next(), at, depth, frame);
      block = choice.next();
      if (block == Aligner.RETURN) {
        frame = depth == 0 ? 0 : stack.removeLast();
        block = depth == 0 ? Aligner.EXIT : stack.removeLast();
      } else if (block >= 0 && Arrays.binarySearch(machine.callees(), block) >= 0) {
        stack.add(machine.successors().length > 0 ? machine.successors()[0] : Aligner.EXIT);
        stack.add(frame);
        frame += lowering.frameBytes(machine.function());
      }
    }
    if (skipped + tokens.length - at > Math.max(TOLERATED_SKIPS, tokens.length / 2)) {
      throw new BadInputException(
          lowering.kernel.entry().sourceName()
              + ": cannot follow a thread's path through the machine code, so its counts would be wrong");
    }
  }

  /** Passes through each guarded block on the way for which these lanes logged an access. */
  private void takeDetours(Aligner aligner, int block, int next, int at, int depth, int frame) {
    for (int detour = aligner.detour(block, next);
        detour >= 0;
        detour = aligner.detour(detour, next)) {
      int before = records.size();
      resolve(detour, at, at);
      if (IntStream.range(before, records.size())
          .allMatch(site -> records.get(site) == NO_RECORD)) {
        while (records.size() > before) {
          records.removeLast();
        }
        return;
      }
      step(detour, depth, frame);
    }
  }

  private void step(int block, int depth, int frame) {
    blocks.add(block);
    depths.add(depth);
    frames.add(frame);
  }

  /** Finds the logged access behind each site of a block that stands for tokens start to end. */
  private void resolve(int block, int start, int end) {
    int last = lowering.firstSite(block + 1);
    for (int site = lowering.firstSite(block); site < last; site++) {
      Binding binding = lowering.bindings[site];
      int visit = -1;
      if (binding.form() != Binding.Form.SPILL) {
        int ptxBlock = binding.source().block();
        int from = nextVisit[ptxBlock];
        int to = from;
        while (to < firstVisit[ptxBlock + 1] && visits[to] < end) {
          to++;
        }
        int cursor = lowering.cursorOf[site];
        visit =
            binding.predicated()
                ? predicatedVisit(site, from, to, start, end)
                : plainVisit(site, from, to);
        lastUsed[cursor] = Math.max(lastUsed[cursor], visit);
      }
      records.add(visit < 0 ? NO_RECORD : recordOf(visits[visit], binding.source().index()));
    }
    for (int at = start; at < end; at++) {
      nextVisit[tokens[at] >> 1]++;
    }
  }

  /**
   * Every lane here runs the site, so it takes the next visit that it has not had: one of this
   * block's own, or the one just before or after, if the assembler moved the access.
   */
  private int plainVisit(int site, int from, int to) {
    Binding binding = lowering.bindings[site];
    int ptxBlock = binding.source().block();
    int earliest =
        lowering.followsWitness[site]
            ? from - 1
            : from + binding.copy() * (to - from) / binding.copies();
    int next = Math.max(lastUsed[lowering.cursorOf[site]] + 1, earliest);
    int visit =
        Math.min(Math.max(next, firstVisit[ptxBlock]), Math.min(to, firstVisit[ptxBlock + 1] - 1));
    // The path does not show which copies of a guarded access ran, so none may repeat another.
    boolean repeats = binding.isGuarded() && visit <= lastUsed[lowering.cursorOf[site]];
    return visit < firstVisit[ptxBlock] || repeats ? -1 : visit;
  }

  /** Only a lane that visited the site's PTX block in the iteration of this copy runs it. */
  private int predicatedVisit(int site, int from, int to, int start, int end) {
    Binding binding = lowering.bindings[site];
    int ptxBlock = binding.source().block();
    int used = lastUsed[lowering.cursorOf[site]];
    if (from < to) {
      int iterations = loopsBetween(start, end - 1) + 1;
      for (int visit = Math.max(from, used + 1); visit < to; visit++) {
        int iteration = loopsBetween(start, visits[visit]);
        if (iterations < binding.copies()
            || iteration * binding.copies() / iterations <= binding.copy()) {
          return visit;
        }
      }
      return -1;
    }
    if (lowering.holdsWitness[site]) {
      return -1;
    }
    // Outside loops, an access may have been moved past whole loops and is still the only one.
    boolean once =
        lowering.ptxOrder.loopOf(ptxBlock) == FlowOrder.NO_LOOP
            && firstVisit[ptxBlock + 1] - firstVisit[ptxBlock] == 1;
    if (once) {
      return firstVisit[ptxBlock] > used ? firstVisit[ptxBlock] : -1;
    }
    int before = from - 1;
    boolean fresh = before >= firstVisit[ptxBlock] && before > used;
    // In an unrolled loop, a guarded access can follow one copy's witness and belong to the next.
    boolean belongsToNext = !fresh && binding.isGuarded();
    if (lowering.followsWitness[site] && !belongsToNext) {
      return fresh && loopsBetween(visits[before], end - 1) == 0 ? before : -1;
    }
    boolean ahead = from < firstVisit[ptxBlock + 1] && from > used;
    return ahead && loopsBetween(Math.max(start, end - 1), visits[from]) == 0 ? from : -1;
  }

  /** Back edges taken after one token, up to another. It stops counting far beyond any block. */
  private int loopsBetween(int first, int last) {
    int loops = 0;
    for (int at = first + 1; at <= last && loops < 1024; at++) {
      loops += tokens[at] & 1;
    }
    return loops;
  }

  private int recordOf(int token, int ptxSite) {
    int low = firstAccess.get(token);
    int high = firstAccess.get(token + 1) - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      int found = accessSites.get(middle);
      if (found == ptxSite) {
        return accessRecords.get(middle);
      }
      low = found < ptxSite ? middle + 1 : low;
      high = found < ptxSite ? high : middle - 1;
    }
    return NO_RECORD;
  }
}
