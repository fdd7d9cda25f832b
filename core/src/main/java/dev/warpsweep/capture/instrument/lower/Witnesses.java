package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.isa.ptx.FlowOrder;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.sass.MachineBlock;
import dev.warpsweep.isa.sass.MachineGraph;
import dev.warpsweep.isa.sass.Operation;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Which PTX blocks each machine block carries out, and how many times over. Any one line misleads,
 * since the assembler hoists, merges and duplicates instructions. So each line of a PTX block votes
 * for the places where its own machine instructions stand, by how firmly its kind stays put.
 */
final class Witnesses {
  private static final Pattern FLOAT = Pattern.compile("[FD](FMA|ADD|MUL)|H(FMA|ADD|MUL)2");
  private static final Pattern INTEGER =
      Pattern.compile("U?(IADD3?|VIADD|IMAD|LOP3|SHF|LEA|SEL|PRMT)|FSEL|V?[IF]MNMX|IABS|POPC");

  /**
   * One PTX block in one machine block.
   *
   * @param optional whether it is predicated, so that a lane may pass without running it
   */
  record Witness(int ptxBlock, int copies, boolean optional) {}

  private final List<List<Witness>> byMachineBlock = new ArrayList<>();
  private final int[] firstMachineBlock;
  private final boolean[] firm;
  private final boolean[] floating;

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
    floating = new boolean[firstMachineBlock.length];
    List<List<Vote>> cast =
        kernel.blocks().stream()
            .map(
                ptx ->
                    ptx.instructions().stream()
                        .map(instruction -> votes.get(instruction.line()))
                        .filter(Objects::nonNull)
                        .toList())
            .toList();
    Election election;
    do {
      election = new Election(kernel, graph, cast, ptxOrder, machineOrder);
    } while (election.mustRepeat);
    for (int block : IntStream.range(0, cast.size()).map(ptxOrder::nodeAt).toArray()) {
      Vote winner = election.winners[block];
      firstMachineBlock[block] = -1;
      if (winner != null) {
        install(block, winner);
      } else if (cast.get(block).stream().anyMatch(vote -> vote.moved && vote.isAccess)) {
        floating[block] = true;
        firstMachineBlock[block] = machineOrder.nodeAt(election.earliestRank[block]);
      }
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

  /**
   * Whether all that shows of a block is accesses that were moved past a branch. They need its
   * addresses, but say nothing of where a lane is when it gets there.
   */
  boolean floats(int ptxBlock) {
    return floating[ptxBlock];
  }

  private void install(int ptxBlock, Vote vote) {
    firm[ptxBlock] = vote.firm;
    firstMachineBlock[ptxBlock] = vote.firstBlock();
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
