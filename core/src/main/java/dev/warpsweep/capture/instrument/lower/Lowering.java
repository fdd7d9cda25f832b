package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.isa.ptx.FlowOrder;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.sass.Listing;
import dev.warpsweep.isa.sass.MachineBlock;
import dev.warpsweep.isa.sass.MachineGraph;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * What the assembler made of a kernel. It turns what threads did in terms of the PTX into what
 * warps do in the machine code, whose merged loads, spills and unrolled loops are what the hardware
 * counts. Immutable.
 */
public final class Lowering {
  private static final int[] NONE = {};

  final Kernel kernel;
  final MachineGraph graph;
  final FlowOrder ptxOrder;
  final FlowOrder machineOrder;
  final Witnesses witnesses;
  final BitSet predicatedArms;

  // Each of these has an entry for each machine site.
  final Binding[] bindings;

  /** Sites that take turns at the executions of one PTX site share a cursor. */
  final int[] cursorOf;

  /** Whether the site's machine block witnesses its PTX block. */
  final boolean[] holdsWitness;

  /** Whether, if not, the witness runs before it. */
  final boolean[] followsWitness;

  final int cursors;
  final Stretches stretches;
  private final BitSet retryLoops = new BitSet();
  private final BitSet guardedOnly = new BitSet();
  private final Map<Integer, List<Integer>> returnSites = new HashMap<>();
  private final Map<Integer, Integer> frameBytes = new HashMap<>();
  private final int[][] helperPaths;

  private Lowering(Kernel kernel, MachineGraph graph) {
    this.kernel = kernel;
    this.graph = graph;
    ptxOrder = FlowOrder.of(kernel.successors());
    machineOrder = FlowOrder.of(graph.successors());
    PtxLines lines = new PtxLines(kernel);
    Binder binder = new Binder(kernel, lines, graph);
    List<List<Binding>> byBlock = new ArrayList<>();
    helperPaths = new int[graph.blocks().size()][];
    for (MachineBlock machine : graph.blocks()) {
      int block = byBlock.size();
      byBlock.add(graph.isHelper(block) ? List.of() : binder.bind(machine));
      retryLoops.set(block, isRetryLoop(block, machine, byBlock.get(block)));
      noteCalls(block, machine);
    }
    stretches = new Stretches(kernel, lines, graph, byBlock);
    witnesses = new Witnesses(kernel, lines, graph, byBlock, ptxOrder, machineOrder);
    predicatedArms = PredicatedArms.of(kernel, witnesses, graph.blocks().size());
    bindings = byBlock.stream().flatMap(List::stream).toArray(Binding[]::new);
    cursorOf = new int[bindings.length];
    holdsWitness = new boolean[bindings.length];
    followsWitness = new boolean[bindings.length];
    cursors = placeSites();
  }

  /**
   * Describes a kernel.
   *
   * @param listing what {@code nvdisasm -gp -c -hex} prints for the module's text, assembled by
   *     {@code ptxas -lineinfo}
   */
  public static Lowering of(Kernel kernel, String listing) {
    return new Lowering(kernel, new MachineGraph(Listing.parse(listing), kernel.entry().name()));
  }

  public Code code() {
    return stretches.code;
  }

  /** A machine block's sites run from this number up to that of the next block. */
  int firstSite(int block) {
    return code().firstSite(stretches.first(block));
  }

  public Recorder newRecorder(int warpsPerBlock, Consumer<Chunk> sink) {
    return new Recorder(this, warpsPerBlock, sink);
  }

  boolean retries(int block) {
    return retryLoops.get(block);
  }

  /**
   * Whether values decide how often some stretch is run, so that a plan does not give the route.
   */
  boolean hasRounds() {
    return !retryLoops.isEmpty()
        || stretches.counters() > 0
        || code().stretches().size() > graph.blocks().size();
  }

  /** Whether nothing tells of a block but an access whose PTX instruction has a guard. */
  boolean holdsOnlyGuarded(int block) {
    return guardedOnly.get(block);
  }

  boolean callsHelper(int block) {
    int[] callees = graph.blocks().get(block).callees();
    return callees.length == 1 && graph.isHelper(callees[0]);
  }

  /** The blocks of the assembler's own library that a block's call runs through. */
  int[] helperPath(int block) {
    return helperPaths[block];
  }

  List<Integer> returnSites(int function) {
    return returnSites.getOrDefault(function, List.of());
  }

  int frameBytes(int function) {
    return frameBytes.getOrDefault(function, 0);
  }

  private void noteCalls(int block, MachineBlock machine) {
    boolean always = !machine.operations().get(machine.operations().size() - 1).predicated();
    helperPaths[block] =
        always && callsHelper(block) ? graph.usualPath(machine.callees()[0]) : NONE;
    for (int callee : machine.callees()) {
      frameBytes.computeIfAbsent(machine.function(), graph::frameBytes);
      for (int next : machine.successors()) {
        returnSites.computeIfAbsent(callee, unused -> new ArrayList<>()).add(next);
      }
    }
  }

  private static boolean isRetryLoop(int block, MachineBlock machine, List<Binding> bound) {
    return Arrays.stream(machine.successors()).anyMatch(next -> next == block)
        && bound.stream()
            .anyMatch(
                binding ->
                    machine.operations().get(binding.operation()).opcode().contains(".CAS")
                        && !binding.source().instruction().has("cas"));
  }

  private int placeSites() {
    Map<List<Object>, Integer> cursorIds = new HashMap<>();
    for (int block = 0; block < graph.blocks().size(); block++) {
      for (int site = firstSite(block); site < firstSite(block + 1); site++) {
        Binding binding = bindings[site];
        if (binding.form() != Binding.Form.SPILL) {
          int ptxBlock = binding.source().block();
          if (binding.isGuarded() && witnesses.of(block).isEmpty()) {
            guardedOnly.set(block);
          }
          cursorOf[site] = cursorIds.computeIfAbsent(binding.kind(), unused -> cursorIds.size());
          holdsWitness[site] = witnesses.of(block).stream().anyMatch(w -> w.ptxBlock() == ptxBlock);
          followsWitness[site] =
              !holdsWitness[site]
                  && machineOrder.rank(witnesses.firstMachineBlock(ptxBlock))
                      < machineOrder.rank(block);
        }
      }
    }
    return cursorIds.size();
  }
}
