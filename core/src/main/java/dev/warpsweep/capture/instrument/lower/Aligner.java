package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.capture.instrument.lower.Witnesses.Witness;
import dev.warpsweep.isa.ptx.FlowOrder;
import dev.warpsweep.isa.sass.MachineBlock;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Follows a lane's PTX path through the machine code. The machine graph is read as an automaton
 * whose blocks consume the PTX blocks that they witness. At each branch the cheapest way to explain
 * the next few PTX blocks wins, so unrolling, peeling, predication and duplicated tails need no
 * rules of their own. A choice depends on those few blocks alone, and is remembered, so the cost
 * grows with the length of a path and not with the number of different ones.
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

  /** How many tokens past the block at hand a choice looks, where no loop is unrolled. */
  private static final int LOOKAHEAD = 6;

  /** After a block: how many tokens it took, how many of them unexplained, and where to go. */
  record Choice(int consumed, int skipped, int next) {}

  private record State(long cost, int block, int at, int skipped, @Nullable Choice first) {}

  private final Lowering lowering;
  private final Witnesses witnesses;
  private final ChoiceMemory memory = new ChoiceMemory();
  private final int[][] waysFrom;

  /** For each PTX block, how many tokens a choice must see if that block is about to come. */
  private final int[] horizons;

  private int[] tokens = new int[0];
  private long consumeCost;

  /** The search at hand has looked at no token from here on, nor asked whether there is one. */
  private int unread;

  Aligner(Lowering lowering) {
    this.lowering = lowering;
    witnesses = lowering.witnesses;
    waysFrom =
        IntStream.range(0, lowering.graph.blocks().size())
            .mapToObj(this::findWays)
            .toArray(int[][]::new);
    horizons = horizons();
  }

  void follow(int[] path) {
    tokens = path;
    memory.follow(path);
  }

  /** What the lane does in {@code block}, which it reaches with {@code at} tokens behind it. */
  Choice choose(int block, int at) {
    Choice choice = memory.find(block, at);
    if (choice == null) {
      unread = at;
      choice = search(block, at);
      memory.keep(block, at, unread - at, choice);
    }
    return choice;
  }

  /**
   * A block that a lane may pass through between two others, or -1. The assembler can turn the
   * guard of an access into a branch around it, of which the PTX path shows nothing.
   */
  int detour(int block, int next) {
    for (int way : waysFrom[block]) {
      if (way > block
          && way != next
          && lowering.holdsOnlyGuarded(way)
          && Arrays.stream(waysFrom[way]).anyMatch(on -> on == next)) {
        return way;
      }
    }
    return -1;
  }

  /** In a loop that has several copies: far enough that the narrower ones cannot get there. */
  private int[] horizons() {
    int[] copies = new int[lowering.kernel.blocks().size()];
    int[] widest = new int[copies.length];
    for (int block = 0; block < waysFrom.length; block++) {
      int width = witnesses.of(block).stream().mapToInt(Witness::copies).sum();
      for (Witness witness : witnesses.of(block)) {
        copies[witness.ptxBlock()] += witness.copies();
        widest[witness.ptxBlock()] = Math.max(widest[witness.ptxBlock()], width);
      }
    }
    int[] horizons = new int[copies.length];
    Arrays.setAll(
        horizons,
        block ->
            copies[block] > 1 && lowering.ptxOrder.loopOf(block) != FlowOrder.NO_LOOP
                ? 4 * widest[block] + 4
                : 0);
    return horizons;
  }

  /** Dijkstra's algorithm over (machine block, tokens consumed), as far as the horizon. */
  private Choice search(int block, int start) {
    int[] ways = waysFrom[block];
    int after = consume(block, start);
    if (ways.length == 1 && (consumeCost < WEAK || ways[0] == RETURN) && ways[0] != EXIT) {
      return new Choice(after - start, 0, ways[0]);
    }
    int horizon = after + LOOKAHEAD;
    for (int at = start; at < Math.min(after + LOOKAHEAD, tokens.length); at++) {
      horizon = Math.max(horizon, start + horizons[tokens[at] >> 1]);
    }
    unread = Math.max(unread, horizon + 1);
    boolean goesOn = horizon < tokens.length;
    PriorityQueue<State> open =
        new PriorityQueue<>(Comparator.comparingLong(State::cost).thenComparingInt(State::block));
    Set<Long> closed = new HashSet<>();
    open.add(new State(0, block, start, 0, null));
    while (!open.isEmpty()) {
      State state = open.remove();
      Choice first = state.first();
      if (first != null && (state.block() == EXIT || (goesOn && state.at() >= horizon))) {
        return first;
      }
      if (closed.add((long) state.block() << 32 | state.at())) {
        expand(state, start, goesOn, open);
      }
    }
    unread = tokens.length + 1;
    return new Choice(tokens.length - start, tokens.length - start, EXIT);
  }

  private void expand(State state, int start, boolean goesOn, PriorityQueue<State> open) {
    int end = tokens.length;
    int block = state.block();
    if (state.at() < end) {
      long cost = state.cost() + skipCost(state.at());
      open.add(new State(cost, block, state.at() + 1, state.skipped() + 1, state.first()));
    }
    int after = consume(block, state.at());
    MachineBlock machine = lowering.graph.blocks().get(block);
    int instructions =
        machine.operations().size() + (lowering.callsHelper(block) ? HELPER_INSTRUCTIONS : 0);
    long cost =
        state.cost() + consumeCost + (after > state.at() ? STEP : Math.min(instructions, STEP / 8));
    for (int way : waysFrom[block]) {
      Choice first = state.first();
      first = first != null ? first : new Choice(after - start, state.skipped(), way);
      if (way == RETURN) {
        for (int site : lowering.returnSites(machine.function())) {
          open.add(new State(cost, site, after, 0, first));
        }
      } else if (way != EXIT) {
        open.add(new State(cost, way, after, 0, first));
      } else {
        unread = Math.max(unread, after + LOOKAHEAD + 1);
        if (!goesOn || end <= after + LOOKAHEAD) {
          long left = IntStream.range(after, end).mapToLong(this::skipCost).sum();
          open.add(new State(cost + left, EXIT, end, 0, first));
        }
      }
    }
  }

  /** Takes the tokens that a block accounts for, and leaves in {@code consumeCost} its misfit. */
  private int consume(int block, int start) {
    List<Witness> held = witnesses.of(block);
    int[] left = new int[held.size()];
    int owed = 0;
    for (int index = 0; index < left.length; index++) {
      left[index] = held.get(index).copies();
      owed += isOwed(held.get(index)) ? left[index] : 0;
    }
    int end = tokens.length;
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
    unread = Math.max(unread, at + 2);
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

  private int[] findWays(int block) {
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
