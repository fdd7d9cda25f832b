package dev.warpsweep.capture.lower;

import dev.warpsweep.ptx.BasicBlock;
import dev.warpsweep.ptx.FlowOrder;
import dev.warpsweep.ptx.Kernel;
import dev.warpsweep.ptx.PtxInstruction;
import dev.warpsweep.sass.MachineBlock;
import dev.warpsweep.sass.MachineGraph;
import dev.warpsweep.sass.Operation;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Which PTX blocks each machine block carries out, and how many times over. Any one line misleads,
 * since the assembler hoists, merges and duplicates instructions. So each line of a PTX block votes
 * for the places where its own machine instructions stand, by how firmly its kind stays put.
 */
final class Witnesses {
  private static final double HOISTED = 0.05;
  private static final Pattern FLOAT = Pattern.compile("[FD](FMA|ADD|MUL)|H(FMA|ADD|MUL)2");
  private static final Pattern INTEGER =
      Pattern.compile("U?(IADD3?|VIADD|IMAD|LOP3|SHF|LEA|SEL|PRMT)|FSEL|V?[IF]MNMX|IABS|POPC");

  /**
   * One PTX block in one machine block.
   *
   * @param optional whether it is predicated, so that a lane may pass without running it
   */
  record Witness(int ptxBlock, int copies, boolean optional) {}

  /** What one PTX line says: how many copies of it each machine block holds. */
  private static final class Vote {
    final Map<Integer, Integer> copies = new TreeMap<>();
    final Set<Integer> predicatedIn = new HashSet<>();
    double weight = Double.MAX_VALUE;
    boolean firm = true;
    boolean isAccess;
  }

  private final List<List<Witness>> byMachineBlock = new ArrayList<>();
  private final int[] firstMachineBlock;
  private final boolean[] firm;

  Witnesses(
      Kernel kernel,
      PtxLines lines,
      MachineGraph graph,
      List<List<Binding>> bindings,
      FlowOrder ptxOrder,
      FlowOrder machineOrder) {
    Map<Integer, Vote> votes = new TreeMap<>();
    for (int block = 0; block < graph.blocks().size(); block++) {
      byMachineBlock.add(new ArrayList<>());
      if (!graph.isHelper(block)) {
        addAccesses(votes, block, bindings.get(block));
        addOthers(votes, block, graph.blocks().get(block), lines);
      }
    }
    firstMachineBlock = new int[kernel.blocks().size()];
    firm = new boolean[firstMachineBlock.length];
    Arrays.fill(firstMachineBlock, -1);
    int[] earliestRank = new int[firstMachineBlock.length];
    for (int rank = 0; rank < earliestRank.length; rank++) {
      BasicBlock ptx = kernel.blocks().get(ptxOrder.nodeAt(rank));
      int block = ptx.index();
      boolean inLoop = ptxOrder.loopOf(block) != FlowOrder.NO_LOOP;
      List<Vote> cast =
          ptx.instructions().stream()
              .map(i -> votes.get(i.line()))
              .filter(Objects::nonNull)
              .toList();
      elect(cast, inLoop, earliestRank[block], machineOrder)
          .ifPresent(vote -> install(block, vote));
      int reached =
          shows(block) ? machineOrder.rank(firstMachineBlock[block]) : earliestRank[block];
      ptx.successors().forEach(next -> earliestRank[next] = Math.max(earliestRank[next], reached));
    }
  }

  List<Witness> of(int machineBlock) {
    return byMachineBlock.get(machineBlock);
  }

  /** Whether the machine code shows any sign of a PTX block. */
  boolean shows(int ptxBlock) {
    return firstMachineBlock[ptxBlock] >= 0;
  }

  int firstMachineBlock(int ptxBlock) {
    return firstMachineBlock[ptxBlock];
  }

  /** Whether a block is known by an instruction that is never run on speculation. */
  boolean isFirm(int ptxBlock) {
    return firm[ptxBlock];
  }

  /** A line that stands before the blocks leading to its own, or outside its loop, was hoisted. */
  private static Optional<Vote> elect(
      List<Vote> votes, boolean inLoop, int earliestRank, FlowOrder machineOrder) {
    Map<Map<Integer, Integer>, Double> support = new HashMap<>();
    for (Vote vote : votes) {
      Set<Integer> blocks = vote.copies.keySet();
      boolean early = blocks.stream().allMatch(block -> machineOrder.rank(block) < earliestRank);
      boolean outside =
          inLoop
              && vote.copies.values().stream().allMatch(copies -> copies == 1)
              && blocks.stream().allMatch(block -> machineOrder.loopOf(block) == FlowOrder.NO_LOOP);
      if (!early || vote.firm || vote.isAccess) {
        support.merge(vote.copies, vote.weight * (outside ? HOISTED : 1), Double::sum);
      }
    }
    return votes.stream()
        .filter(vote -> support.containsKey(vote.copies))
        .max(
            Comparator.comparingDouble((Vote vote) -> support.getOrDefault(vote.copies, 0.0))
                .thenComparing(vote -> vote.firm)
                .thenComparingInt(vote -> -vote.predicatedIn.size()));
  }

  private void install(int ptxBlock, Vote vote) {
    firm[ptxBlock] = vote.firm;
    firstMachineBlock[ptxBlock] = vote.copies.keySet().iterator().next();
    vote.copies.forEach(
        (block, copies) ->
            of(block).add(new Witness(ptxBlock, copies, vote.predicatedIn.contains(block))));
  }

  private static void addAccesses(Map<Integer, Vote> votes, int block, List<Binding> bindings) {
    for (Binding binding : bindings) {
      if (binding.form() == Binding.Form.SPILL) {
        continue;
      }
      Site site = binding.site();
      boolean exact = binding.form() != Binding.Form.MERGED && site.space() != Space.CONSTANT;
      double weight = site.access().writes() ? 50 : site.space() == Space.SHARED ? 6 : 10;
      Vote vote = votes.computeIfAbsent(binding.source().instruction().line(), line -> new Vote());
      vote.isAccess = true;
      vote.copies.merge(block, binding.copies(), Math::max);
      note(vote, block, exact ? weight : 1, site.space() != Space.CONSTANT, binding.predicated());
    }
  }

  private static void addOthers(
      Map<Integer, Vote> votes, int block, MachineBlock machine, PtxLines lines) {
    for (Operation operation : machine.operations()) {
      PtxInstruction ptx = lines.instruction(operation.ptxLine());
      double weight = ptx == null ? 0 : weight(ptx, operation);
      if (ptx != null && weight > 0) {
        Vote vote = votes.computeIfAbsent(ptx.line(), line -> new Vote());
        vote.copies.merge(block, 1, Integer::sum);
        note(vote, block, weight, weight >= 10, operation.predicated() && !ptx.isBranch());
      }
    }
  }

  private static void note(Vote vote, int block, double weight, boolean firm, boolean predicated) {
    vote.weight = Math.min(vote.weight, weight);
    vote.firm &= firm;
    if (predicated) {
      vote.predicatedIn.add(block);
    }
  }

  /** How far to trust that an operation stands for exactly one execution of its PTX line. */
  private static double weight(PtxInstruction ptx, Operation operation) {
    String machine = operation.mnemonic();
    boolean floating = ptx.modifiers().stream().anyMatch(type -> type.matches("b?f\\d\\d(x2)?"));
    boolean wide = ptx.modifiers().stream().anyMatch(type -> type.matches("[sub]64|wide"));
    return switch (ptx.opcode()) {
      case "bar", "barrier" -> machine.equals("BAR") ? 50 : 0;
      case "call" -> machine.equals("CALL") ? 50 : 0;
      case "shfl" -> machine.equals("SHFL") ? 20 : 0;
      case "ex2", "lg2", "sin", "cos", "rsqrt", "tanh" -> machine.equals("MUFU") ? 3 : 0;
      case "fma", "add", "sub", "mul", "mad" ->
          floating
              ? FLOAT.matcher(machine).matches() && !operation.has("MMA") ? 3 : 0
              : integerWeight(operation, wide);
      case "and", "or", "xor", "shl", "shr", "shf", "selp", "min", "max", "prmt", "popc" ->
          integerWeight(operation, wide);
      case "setp" -> machine.endsWith("SETP") && !operation.has("EX") ? 0.3 : 0;
      case "bra" ->
          ptx.guard() != null && operation.predicated() && machine.equals("BRA") ? 0.2 : 0;
      default -> 0;
    };
  }

  private static double integerWeight(Operation operation, boolean wide) {
    return !wide && !operation.has("MOV") && INTEGER.matcher(operation.mnemonic()).matches()
        ? 1
        : 0;
  }
}
