package dev.warpsweep.trace.accelsim;

import dev.warpsweep.isa.sass.Latency;
import dev.warpsweep.isa.sass.Mnemonic;
import dev.warpsweep.isa.sass.Opcode;
import dev.warpsweep.isa.sass.Pipe;
import dev.warpsweep.isa.sass.Wait;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.Space;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Works out from register dependencies what the assembler's control bits would have said, since the
 * format does not record them: a scoreboard for each result of variable latency, waits at its first
 * users, and stalls that cover the fixed latencies.
 */
final class Scheduler {
  private static final Set<Mnemonic> SET_PREDICATES =
      Set.of(
          Mnemonic.ISETP,
          Mnemonic.FSETP,
          Mnemonic.DSETP,
          Mnemonic.PSETP,
          Mnemonic.CSETP,
          Mnemonic.UISETP,
          Mnemonic.UFSETP,
          Mnemonic.UPSETP);

  // Far and near results keep apart, so that a wait for shared memory never waits for a prefetch.
  private static final int FAR_SCOREBOARDS = 3;
  private static final int NEAR_SCOREBOARDS = 2;
  private static final int ASYNC_SCOREBOARD = 5;

  // Stalls as ptxas commonly sets them between dependent instructions.
  private static final int ALU_CYCLES = 4;
  private static final int FP64_CYCLES = 8;
  private static final int TENSOR_CYCLES = 15;
  private static final int PREDICATE_CYCLES = 13;
  private static final int BRANCH_CYCLES = 5;

  /** With room for the widest result to start at the last register. */
  private static final int REGISTERS = 264;

  private final List<List<Traced>> stretches;
  private final Map<Traced, Integer> scoreboards = new HashMap<>();
  private final Map<Traced, Integer> waits = new HashMap<>();

  private Scheduler(List<List<Traced>> stretches) {
    this.stretches = stretches;
  }

  static Code schedule(List<List<Traced>> stretches) {
    Scheduler scheduler = new Scheduler(stretches);
    scheduler.assignScoreboards();
    scheduler.findWaits();
    return new Code(stretches.stream().map(scheduler::instructions).toList());
  }

  private void assignScoreboards() {
    int far = 0;
    int near = 0;
    for (List<Traced> stretch : stretches) {
      for (Traced traced : stretch) {
        boolean writes = traced.destinations.length > 0;
        boolean leavesSm =
            traced.texture
                || traced.sites.stream()
                    .anyMatch(site -> site.space() == Space.GLOBAL || site.space() == Space.LOCAL);
        if (traced.opcode.waitKind() == Wait.COPY_COMMIT) {
          scoreboards.put(traced, ASYNC_SCOREBOARD);
        } else if (traced.opcode.waitKind() == Wait.SCOREBOARD_COUNT
            && scoreboards.containsValue(ASYNC_SCOREBOARD)) {
          waits.put(traced, 1 << ASYNC_SCOREBOARD);
        } else if (writes && leavesSm && !traced.opcode.is(Mnemonic.LDGSTS)) {
          scoreboards.put(traced, far++ % FAR_SCOREBOARDS);
        } else if (writes
            && !leavesSm
            && (!traced.sites.isEmpty() || needsScoreboard(traced.opcode))) {
          scoreboards.put(traced, FAR_SCOREBOARDS + near++ % NEAR_SCOREBOARDS);
        }
      }
    }
  }

  /** Carries along every path, for each register, the scoreboards on which it may be pending. */
  private void findWaits() {
    byte[][] atEntry = new byte[stretches.size()][REGISTERS];
    BitSet todo = new BitSet();
    todo.set(0, stretches.size());
    for (int index = todo.nextSetBit(0); index >= 0; index = todo.nextSetBit(0)) {
      todo.clear(index);
      byte[] pending = atEntry[index].clone();
      List<Traced> stretch = stretches.get(index);
      stretch.forEach(traced -> pass(traced, pending));
      for (Traced next : stretch.get(stretch.size() - 1).successors) {
        byte[] known = atEntry[next.stretch];
        for (int register = 0; register < REGISTERS; register++) {
          if ((pending[register] & ~known[register]) != 0) {
            known[register] |= pending[register];
            todo.set(next.stretch);
          }
        }
      }
    }
  }

  private void pass(Traced traced, byte[] pending) {
    int[] results = results(traced);
    int wait = waits.getOrDefault(traced, 0);
    for (int[] registers : List.of(traced.sources, results)) {
      for (int register : registers) {
        wait |= pending[register];
      }
    }
    if (wait != 0) {
      waits.put(traced, wait);
      for (int register = 0; register < REGISTERS; register++) {
        pending[register] &= (byte) ~wait;
      }
    }
    Integer scoreboard = scoreboards.get(traced);
    for (int register : results) {
      pending[register] = (byte) (scoreboard == null ? 0 : 1 << scoreboard);
    }
  }

  private List<Instruction> instructions(List<Traced> stretch) {
    int[] ready = new int[REGISTERS];
    int predicateReady = 0;
    int now = 0;
    List<Instruction> instructions = new ArrayList<>();
    for (int index = 0; index < stretch.size(); index++) {
      Traced traced = stretch.get(index);
      for (int register : results(traced)) {
        ready[register] = scoreboards.containsKey(traced) ? 0 : now + latencyCycles(traced);
      }
      predicateReady =
          SET_PREDICATES.contains(traced.opcode.mnemonic())
              ? now + PREDICATE_CYCLES
              : predicateReady;
      int next = now + (traced.changesLanes() ? BRANCH_CYCLES : 1);
      if (index + 1 < stretch.size()) {
        Traced following = stretch.get(index + 1);
        for (int register : following.sources) {
          next = Math.max(next, ready[register]);
        }
        next = following.changesLanes() ? Math.max(next, predicateReady) : next;
      }
      instructions.add(
          new Instruction(
              traced.opcode.toString(),
              next - now,
              scoreboards.getOrDefault(traced, Instruction.NONE),
              Instruction.NONE,
              waits.getOrDefault(traced, 0),
              traced.immediate,
              traced.opcode.is(Mnemonic.BAR) ? 0 : Instruction.NONE,
              0,
              Instruction.Reads.NONE,
              traced.sites,
              traced.source));
      now = next;
    }
    return instructions;
  }

  /** A memory instruction needs one only if it makes a request. */
  private static boolean needsScoreboard(Opcode opcode) {
    return opcode.latency() != Latency.FIXED && opcode.latency() != Latency.MEMORY;
  }

  private static int latencyCycles(Traced traced) {
    if (traced.opcode.isMatrixProduct()) {
      return TENSOR_CYCLES;
    }
    return traced.opcode.pipe() == Pipe.FP64 ? FP64_CYCLES : ALU_CYCLES;
  }

  /** The format names only the first register of a wide result. */
  private static int[] results(Traced traced) {
    int words = traced.opcode.hasAny("64", "WIDE") ? 2 : 1;
    if (traced.opcode.is(Mnemonic.LDSM)) {
      words = traced.opcode.matrices();
    } else if (!traced.sites.isEmpty()) {
      words = Math.max(1, traced.sites.get(0).widthBytes() / Integer.BYTES);
    }
    int count = words;
    return IntStream.of(traced.destinations)
        .flatMap(first -> IntStream.range(first, first + count))
        .toArray();
  }
}
