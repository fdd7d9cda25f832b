package dev.warpsweep.capture.lower;

import dev.warpsweep.capture.lower.Witnesses.Witness;
import dev.warpsweep.sass.MachineBlock;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Follows a lane's PTX path through the machine code. The machine graph is read as an automaton
 * whose blocks consume the PTX blocks that they witness. At each branch the cheapest way to explain
 * the next few PTX blocks wins, so unrolling, peeling, predication and duplicated tails need no
 * rules of their own. A choice depends on those few blocks alone, and is remembered.
 *
 * <p>A path is a list of tokens: twice the PTX block, plus one if a loop's back edge led to it.
 */
final class Aligner {
  static final int EXIT = -1;
  static final int RETURN = -2;

  // Costs, each far above the next: a firm witness that does not fit, a weak one, one more block
  // that consumes something (so the widest unrolled copy is taken first), one more instruction.
  private static final long FIRM = 1L << 36;
  private static final long WEAK = 1L << 24;
  private static final long STEP = 1L << 12;
  private static final int SKIP_FACTOR = 4;
  private static final int HELPER_INSTRUCTIONS = 100;
  private static final int REMEMBERED = 1 << 18;

  /** After a block: how many tokens it took, how many of them unexplained, and where to go. */
  record Choice(int consumed, int skipped, int next) {}

  private record State(long cost, int block, int at, int skipped, @Nullable Choice first) {}

  private final Lowering lowering;
  private final Witnesses witnesses;
  private final int horizon;
  private final int window;
  private final Map<Long, Choice> choices = new HashMap<>();
  private int[] tokens = new int[0];
  private long[] prefixHash = new long[0];
  private final long[] powers;
  private long consumeCost;

  Aligner(Lowering lowering) {
    this.lowering = lowering;
    witnesses = lowering.witnesses;
    int widest =
        IntStream.range(0, lowering.graph.blocks().size())
            .map(block -> witnesses.of(block).stream().mapToInt(Witness::copies).sum())
            .max()
            .orElse(0);
    // Past the block at hand, far enough that the narrower copies of a loop cannot get there.
    horizon = 4 * widest + 4;
    window = horizon + 2 * widest + 2;
    powers =
        LongStream.iterate(1, power -> power * 0x9e3779b97f4a7c15L).limit(window + 2).toArray();
  }

  void follow(int[] path) {
    tokens = path;
    prefixHash = new long[path.length + 1];
    for (int at = 0; at < path.length; at++) {
      prefixHash[at + 1] = prefixHash[at] * powers[1] + (path[at] + 1) * 0xbf58476d1ce4e5b9L;
    }
  }

  /** What the lane does in {@code block}, which it reaches with {@code at} tokens behind it. */
  Choice choose(int block, int at) {
    int end = Math.min(tokens.length, at + window);
    long hash = prefixHash[end] - prefixHash[at] * powers[end - at];
    long key = hash + (block * (window + 1L) + end - at) * 0x94d049bb133111ebL;
    Choice choice = choices.get(key);
    if (choice == null) {
      if (choices.size() == REMEMBERED) {
        choices.clear();
      }
      choice = search(block, at, end);
      choices.put(key, choice);
    }
    return choice;
  }

  /** Dijkstra's algorithm over (machine block, tokens consumed), as far as the horizon. */
  private Choice search(int block, int start, int end) {
    boolean goesOn = end - start == window;
    int[] ways = waysFrom(block);
    int after = consume(block, start, end);
    if (ways.length == 1 && (consumeCost < WEAK || ways[0] == RETURN) && ways[0] != EXIT) {
      return new Choice(after - start, 0, ways[0]);
    }
    PriorityQueue<State> open =
        new PriorityQueue<>(Comparator.comparingLong(State::cost).thenComparingInt(State::block));
    Set<Long> closed = new HashSet<>();
    open.add(new State(0, block, start, 0, null));
    while (!open.isEmpty()) {
      State state = open.remove();
      Choice first = state.first();
      if (first != null && (state.block() == EXIT || (goesOn && state.at() >= start + horizon))) {
        return first;
      }
      if (closed.add((long) state.block() << 32 | state.at())) {
        expand(state, start, end, goesOn, open);
      }
    }
    return new Choice(tokens.length - start, tokens.length - start, EXIT);
  }

  private void expand(State state, int start, int end, boolean goesOn, PriorityQueue<State> open) {
    int block = state.block();
    if (state.at() < end) {
      long cost = state.cost() + skipCost(state.at());
      open.add(new State(cost, block, state.at() + 1, state.skipped() + 1, state.first()));
    }
    int after = consume(block, state.at(), end);
    MachineBlock machine = lowering.graph.blocks().get(block);
    int instructions =
        machine.operations().size() + (lowering.callsHelper(block) ? HELPER_INSTRUCTIONS : 0);
    long cost =
        state.cost() + consumeCost + (after > state.at() ? STEP : Math.min(instructions, STEP / 8));
    for (int way : waysFrom(block)) {
      Choice first = state.first();
      first = first != null ? first : new Choice(after - start, state.skipped(), way);
      if (way == RETURN) {
        for (int site : lowering.returnSites(machine.function())) {
          open.add(new State(cost, site, after, 0, first));
        }
      } else if (way != EXIT) {
        open.add(new State(cost, way, after, 0, first));
      } else if (!goesOn) {
        long left = IntStream.range(after, end).mapToLong(this::skipCost).sum();
        open.add(new State(cost + left, EXIT, end, 0, first));
      }
    }
  }

  /** Takes the tokens that a block accounts for, and leaves in {@code consumeCost} its misfit. */
  private int consume(int block, int start, int end) {
    List<Witness> held = witnesses.of(block);
    int[] left = held.stream().mapToInt(Witness::copies).toArray();
    int owed = held.stream().filter(this::isOwed).mapToInt(Witness::copies).sum();
    consumeCost = 0;
    int at = start;
    for (int iteration = 0; at < end; at++) {
      int index = indexOf(held, left, tokens[at]);
      boolean looped = at > start && (tokens[at] & 1) != 0;
      iteration += looped ? 1 : 0;
      if (witnesses.floats(tokens[at] >> 1)) {
        continue;
      }
      if (index < 0 && owed > 0 && isWeakIn(held, tokens[at])) {
        continue; // An unrolled loop steps its counters once for all its copies.
      }
      if (index < 0) {
        // A block whose witness was moved elsewhere may stand between two that are here.
        int following = at + 1 < end ? indexOf(held, left, tokens[at + 1]) : -1;
        if (at == start || following < 0 || !(isOwed(held.get(following)) || isAside(at))) {
          break;
        }
        consumeCost += skipCost(at);
      } else if (looped && owed == 0 && iteration >= held.get(index).copies()) {
        break;
      } else {
        left[index]--;
        owed -= isOwed(held.get(index)) ? 1 : 0;
      }
    }
    for (int index = 0; index < left.length; index++) {
      Witness witness = held.get(index);
      long missing = isOwed(witness) ? FIRM : witness.optional() ? 0 : WEAK / left.length;
      consumeCost += left[index] * missing;
    }
    return at;
  }

  private static int indexOf(List<Witness> held, int[] left, int token) {
    for (int index = 0; index < left.length; index++) {
      if (held.get(index).ptxBlock() == token >> 1) {
        return left[index] > 0 ? index : -1;
      }
    }
    return -1;
  }

  private boolean isWeakIn(List<Witness> held, int token) {
    return !witnesses.isFirm(token >> 1) && held.stream().anyMatch(w -> w.ptxBlock() == token >> 1);
  }

  /** Whether a token is weak, and the next is firm and of the same iteration. */
  private boolean isAside(int at) {
    return !witnesses.isFirm(tokens[at] >> 1)
        && witnesses.isFirm(tokens[at + 1] >> 1)
        && ((tokens[at] | tokens[at + 1]) & 1) == 0;
  }

  private boolean isOwed(Witness witness) {
    return witnesses.isFirm(witness.ptxBlock()) && !witness.optional();
  }

  private long skipCost(int at) {
    return witnesses.isFirm(tokens[at] >> 1) ? SKIP_FACTOR * FIRM : WEAK + 2 * STEP;
  }

  private int[] waysFrom(int block) {
    MachineBlock machine = lowering.graph.blocks().get(block);
    IntStream.Builder ways = IntStream.builder();
    boolean calls = machine.callees().length > 0 && !lowering.callsHelper(block);
    if (calls) {
      Arrays.stream(machine.callees()).forEach(ways);
    }
    if (!calls || machine.operations().get(machine.operations().size() - 1).predicated()) {
      // How often a compare-and-swap is retried shows in the addresses, not in the path.
      Arrays.stream(machine.successors())
          .filter(next -> next != block || !lowering.retries(block))
          .forEach(ways);
    }
    if (machine.ending() != MachineBlock.Ending.CONTINUES) {
      ways.add(machine.ending() == MachineBlock.Ending.EXITS ? EXIT : RETURN);
    }
    return ways.build().toArray();
  }
}
