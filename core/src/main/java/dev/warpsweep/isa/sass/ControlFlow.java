package dev.warpsweep.isa.sass;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The code that a kernel can reach, cut into runs that the lanes of a warp execute together from
 * first to last: the stretches of a trace. They are in order of address, from the kernel's first.
 */
public final class ControlFlow {
  private final Listing listing;
  private final int entry;
  private final List<Integer> addressTaken;
  private final BitSet reached = new BitSet();
  private final BitSet starts = new BitSet();
  private final Map<Integer, Integer> functionOf = new HashMap<>();
  private final Map<Integer, Integer> runAt = new HashMap<>();
  private final List<Run> runs = new ArrayList<>();
  private final Map<Integer, BitSet> loops = new TreeMap<>();

  /**
   * The operations from {@code first} up to {@code end}, by their index in the listing.
   *
   * @param function the index of the first operation of the function that it lies in
   * @param successors the runs that may follow within that function; after a call, where it returns
   * @param callees the first runs of the functions that it may call
   */
  public record Run(int first, int end, int function, int[] successors, int[] callees) {}

  /** {@code kernels} names all of the module's kernels, which no pointer can call. */
  public ControlFlow(Listing listing, String kernel, Set<String> kernels) {
    this.listing = listing;
    entry = listing.indexOf(kernel);
    addressTaken =
        Stream.concat(
                listing.labels().keySet().stream()
                    .filter(name -> name.startsWith("$" + kernel + "$")),
                listing.sections().keySet().stream().filter(name -> !kernels.contains(name)))
            .map(listing::indexOf)
            .toList();
    explore();
    int size = listing.operations().size();
    List<Integer> firsts =
        starts.stream()
            .boxed()
            .sorted(Comparator.comparingInt(at -> Math.floorMod(at - entry, size)))
            .toList();
    firsts.forEach(first -> runAt.put(first, runAt.size()));
    firsts.forEach(first -> runs.add(read(first)));
    findLoops();
  }

  public Listing listing() {
    return listing;
  }

  public List<Run> runs() {
    return runs;
  }

  /** The run that starts at an operation; -1 if none does. */
  public int runAt(int operation) {
    return runAt.getOrDefault(operation, -1);
  }

  /** The runs of each loop, by its first run. */
  public Map<Integer, BitSet> loops() {
    return loops;
  }

  /** The indices of all the operations, run by run. */
  public IntStream operations() {
    return runs.stream().flatMapToInt(run -> IntStream.range(run.first, run.end));
  }

  /** Whether an operation calls. The assembler also uses CALL, to a local label, as a far jump. */
  public static boolean calls(Operation operation) {
    return Opcode.of(operation.opcode()).is(Mnemonic.CALL) && !operation.label().startsWith(".L");
  }

  /** Whether it tells groups of lanes apart, which a trace records in a stretch of its own. */
  public static boolean comparesLanes(Operation operation) {
    Opcode opcode = Opcode.of(operation.opcode());
    return (opcode.is(Mnemonic.MATCH) && opcode.has("ANY"))
        || (opcode.is(Mnemonic.WARPSYNC) && operation.operands().startsWith("R"));
  }

  private void explore() {
    Deque<Integer> open = new ArrayDeque<>(List.of(entry));
    starts.set(entry);
    functionOf.put(entry, entry);
    while (!open.isEmpty()) {
      int at = open.pop();
      if (reached.get(at)) {
        continue;
      }
      reached.set(at);
      int function = Objects.requireNonNull(functionOf.get(at));
      for (int next : successors(at)) {
        functionOf.putIfAbsent(next, function);
        starts.set(next, starts.get(next) || endsRun(at) || startsRun(next));
        open.push(next);
      }
      for (int callee : callees(at)) {
        functionOf.put(callee, callee);
        starts.set(callee);
        open.push(callee);
      }
    }
  }

  private Run read(int first) {
    int end = first + 1;
    while (reached.get(end) && !starts.get(end) && !endsRun(end - 1)) {
      end++;
    }
    return new Run(
        first,
        end,
        Objects.requireNonNull(functionOf.get(first)),
        successors(end - 1).stream().mapToInt(this::runAt).distinct().toArray(),
        callees(end - 1).stream().mapToInt(this::runAt).toArray());
  }

  private boolean endsRun(int at) {
    Operation operation = listing.operations().get(at);
    Opcode opcode = Opcode.of(operation.opcode());
    return opcode.branches() || opcode.is(Mnemonic.WARPSYNC) || comparesLanes(operation);
  }

  /** Lanes may wait for one another before these, and so run what precedes them apart. */
  private boolean startsRun(int at) {
    Operation operation = listing.operations().get(at);
    Opcode opcode = Opcode.of(operation.opcode());
    return opcode.is(Mnemonic.BSYNC) || opcode.is(Mnemonic.WARPSYNC) || comparesLanes(operation);
  }

  private List<Integer> successors(int at) {
    Operation operation = listing.operations().get(at);
    List<Integer> next = new ArrayList<>();
    boolean jumps = Opcode.of(operation.opcode()).branches() && !calls(operation);
    boolean conditional =
        operation.predicated()
            || operation.has("DIV")
            || operation.has("CONV")
            || (jumps && operation.typedOperands().stream().anyMatch(SassOperand::isPredicate));
    if ((!jumps || conditional) && at + 1 < listing.operations().size()) {
      next.add(at + 1);
    }
    if (jumps && !Opcode.of(operation.opcode()).is(Mnemonic.RET)) {
      (operation.label().isEmpty() ? operation.branchTargets() : List.of(operation.label()))
          .forEach(label -> next.add(listing.indexOf(label)));
    }
    return next;
  }

  /** None for the driver's functions, such as printf. */
  private List<Integer> callees(int at) {
    Operation operation = listing.operations().get(at);
    if (!calls(operation)) {
      return List.of();
    } else if (operation.typedOperands().stream().anyMatch(SassOperand::isRegister)) {
      return addressTaken;
    }
    return Stream.ofNullable(listing.labels().get(operation.label())).toList();
  }

  /** A loop is closed by an edge to a run that a search in depth has not yet left. */
  private void findLoops() {
    List<List<Integer>> predecessors =
        Stream.<List<Integer>>generate(ArrayList::new).limit(runs.size()).toList();
    for (int run = 0; run < runs.size(); run++) {
      for (int next : runs.get(run).successors) {
        predecessors.get(next).add(run);
      }
    }
    int[] followed = new int[runs.size()];
    BitSet seen = new BitSet();
    BitSet onPath = new BitSet();
    for (int root = 0; root < runs.size(); root = seen.nextClearBit(root)) {
      Deque<Integer> path = new ArrayDeque<>(List.of(root));
      while (!path.isEmpty()) {
        int run = path.element();
        seen.set(run);
        onPath.set(run);
        int[] successors = runs.get(run).successors;
        if (followed[run] == successors.length) {
          onPath.clear(path.pop());
          continue;
        }
        int next = successors[followed[run]++];
        if (onPath.get(next)) {
          addToLoop(next, run, predecessors);
        } else if (!seen.get(next)) {
          path.push(next);
        }
      }
    }
  }

  /** A loop may have a second way in, and what leads only there is no part of it. */
  private void addToLoop(int head, int last, List<List<Integer>> predecessors) {
    BitSet following = reachedFrom(head);
    BitSet body = loops.computeIfAbsent(head, unused -> new BitSet());
    body.set(head);
    Deque<Integer> open = new ArrayDeque<>(List.of(last));
    while (!open.isEmpty()) {
      int run = open.pop();
      if (!body.get(run) && following.get(run)) {
        body.set(run);
        open.addAll(predecessors.get(run));
      }
    }
  }

  private BitSet reachedFrom(int first) {
    BitSet found = new BitSet();
    Deque<Integer> open = new ArrayDeque<>(List.of(first));
    while (!open.isEmpty()) {
      int run = open.pop();
      if (!found.get(run)) {
        found.set(run);
        IntStream.of(runs.get(run).successors).forEach(open::push);
      }
    }
    return found;
  }
}
