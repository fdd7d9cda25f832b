package dev.warpsweep.capture.execute.slice;

import dev.warpsweep.capture.execute.decode.DecodedInstruction;
import dev.warpsweep.capture.execute.decode.SpecialRegister;
import dev.warpsweep.capture.execute.decode.Variables;
import dev.warpsweep.capture.execute.operation.AsyncRequest;
import dev.warpsweep.capture.execute.operation.BarrierOps;
import dev.warpsweep.capture.execute.operation.ClockRead;
import dev.warpsweep.capture.execute.operation.DataMove;
import dev.warpsweep.capture.execute.operation.MemoryRequest;
import dev.warpsweep.capture.execute.operation.MicroOp;
import dev.warpsweep.capture.execute.operation.Requester;
import dev.warpsweep.capture.execute.operation.TensorRequest;
import dev.warpsweep.capture.execute.operation.Transfer;
import dev.warpsweep.capture.execute.operation.UnknownValue;
import dev.warpsweep.capture.program.DriverWord;
import dev.warpsweep.capture.program.MachineKernel;
import dev.warpsweep.isa.sass.ControlFlow;
import dev.warpsweep.isa.sass.EvictionPolicies;
import dev.warpsweep.isa.sass.Opcode;
import dev.warpsweep.isa.sass.Operation;
import dev.warpsweep.isa.sass.RegisterReads;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A kernel that is ready to run: the operations that steer, in stretches, and its trace's code. */
public final class SlicedKernel {
  public final MachineKernel kernel;
  public final Variables variables;
  public final Code code;
  public final List<Stretch> stretches = new ArrayList<>();

  /** The variables that some operation uses. */
  public final BitSet used = new BitSet();

  /** Whether resident blocks must advance in turns, if they come to a request that talks. */
  public final boolean blocksTalk;

  /** Whether the number of a block's SM, or how many there are, steers. They then always must. */
  public final boolean asksAboutSms;

  /** Whether they talk only as a scan does that looks back, and so can run one after another. */
  public final boolean looksBack;

  /** Whether what each does depends on how many are resident. */
  public final boolean dependsOnResidency;

  /** Whether an atomic or a coherent load steers, so that a block may see another's stores. */
  public final boolean seesOtherBlocks;

  /** Whether it has waits other than {@code __syncthreads()}. */
  public final boolean hasOtherWaits;

  /** Whether some of its operations give an {@link UnknownValue}. */
  public final boolean leavesOutValues;

  /** Whether it tells the TMA that a tensor map has changed. */
  public final boolean makesMaps;

  SlicedKernel(DecodedKernel decoded, Slice slice, Predicate<MicroOp> isLeftOut) {
    kernel = decoded.kernel;
    variables = decoded.variables;
    slice.neededReads.forEach((op, reads) -> op.neededReads = reads);
    List<List<MicroOp>> kept =
        decoded.opsByRun.stream()
            .map(
                ops ->
                    ops.stream()
                        .filter(slice.ops::contains)
                        .map(op -> isLeftOut.test(op) ? new UnknownValue(op) : op)
                        .toList())
            .toList();
    List<MicroOp> all = kept.stream().flatMap(List::stream).toList();
    leavesOutValues = all.stream().anyMatch(UnknownValue.class::isInstance);
    connect(all);
    hasOtherWaits =
        all.stream()
            .anyMatch(
                op ->
                    op instanceof AsyncRequest
                        || op instanceof BarrierOps.OfCluster
                        || (op instanceof BarrierOps.Arrive arrive && !arrive.isPlain));
    makesMaps = orderMaps(kept);
    Communication communication = new Communication(decoded, slice, kept);
    asksAboutSms = asksAboutSms();
    dependsOnResidency = communication.blocksCompete || asksAboutSms;
    blocksTalk = communication.blocksTalk;
    looksBack = communication.looksBack && !dependsOnResidency;
    seesOtherBlocks =
        all.stream()
            .anyMatch(
                op ->
                    op instanceof MemoryRequest request && request.steers && request.isCoherent());
    ControlFlow flow = kernel.flow();
    List<List<Instruction>> described = new ArrayList<>();
    int sites = 0;
    for (int run = 0; run < kept.size(); run++) {
      ControlFlow.Run span = flow.runs().get(run);
      DecodedInstruction first = Objects.requireNonNull(decoded.instructions.get(span.first()));
      List<Instruction> instructions = describe(span, kept.get(run), sites);
      sites += instructions.stream().mapToInt(instruction -> instruction.sites().size()).sum();
      if (first.convergence() >= 0) {
        described.add(instructions.subList(0, 1));
      }
      stretches.add(new Stretch(flow, run, described.size(), first, kept.get(run)));
      described.add(
          first.compared().length > 0 ? List.of(instructions.get(0).withGroups()) : instructions);
    }
    code = new Code(described);
    stretches.forEach(this::link);
    flow.loops()
        .forEach(
            (head, body) ->
                stretches.get(head).loop = loop(slice, kept, communication, head, body));
  }

  /** The stretch that starts at an operation of the listing, if one does. */
  public @Nullable Stretch stretchAt(int operation) {
    int run = kernel.flow().runAt(operation);
    return run < 0 ? null : stretches.get(run);
  }

  private boolean asksAboutSms() {
    int count = kernel.offsetOf(DriverWord.SMS);
    return used.stream()
        .mapToObj(variables.all()::get)
        .anyMatch(
            variable ->
                variable.equals(new Variables.Special(SpecialRegister.SM))
                    || variable.equals(new Variables.BankWord(0, count, Integer.BYTES)));
  }

  /** Tells each request whether its data moves, and each barrier how it is to be held. */
  private void connect(List<MicroOp> all) {
    boolean onlyPlainBarriers =
        all.stream()
            .noneMatch(
                op ->
                    op instanceof BarrierOps.Vote
                        || (op instanceof BarrierOps.Arrive arrive && !arrive.isPlain));
    boolean votes = all.stream().anyMatch(BarrierOps.Vote.class::isInstance);
    for (MicroOp op : all) {
      Arrays.stream(op.reads).forEach(used::set);
      Arrays.stream(op.writes).forEach(used::set);
      if (op instanceof BarrierOps.Arrive arrive) {
        arrive.onlyCounts = onlyPlainBarriers;
        arrive.maySkip = !votes;
      } else if (op instanceof MemoryRequest request) {
        request.waits = false;
        request.signals = false;
        request.talks = false;
        request.awaitsChange = false;
      } else if (op instanceof DataMove move) {
        if (move.source != null) {
          move.source.steers = true;
        }
        Stream.of(move.source, move.target)
            .filter(Objects::nonNull)
            .forEach(request -> request.mayWait = request.memory.space() != Space.LOCAL);
      }
    }
  }

  /** Tells each tensor copy when its map may change. Returns whether any map may. */
  private boolean orderMaps(List<List<MicroOp>> kept) {
    ControlFlow flow = kernel.flow();
    BitSet changing = new BitSet();
    for (int run = 0; run < kept.size(); run++) {
      ControlFlow.Run span = flow.runs().get(run);
      changing.set(
          run,
          flow.listing().operations().subList(span.first(), span.end()).stream()
              .anyMatch(operation -> operation.opcode().startsWith("UTMACCTL.IV")));
    }
    BitSet inChangingLoop = new BitSet();
    flow.loops().values().stream().filter(changing::intersects).forEach(inChangingLoop::or);
    for (int run = 0; !changing.isEmpty() && run < kept.size(); run++) {
      for (MicroOp op : kept.get(run)) {
        if (op instanceof TensorRequest copy) {
          copy.mapChanges =
              inChangingLoop.get(run)
                  ? TensorRequest.MapChanges.BETWEEN_TRIPS
                  : TensorRequest.MapChanges.BEFOREHAND;
        }
      }
    }
    return !changing.isEmpty();
  }

  /** Numbers the sites from {@code firstSite} on. */
  private List<Instruction> describe(ControlFlow.Run span, List<MicroOp> ops, int firstSite) {
    Map<Integer, List<Site>> sites = new HashMap<>();
    BitSet clockReads = new BitSet();
    int number = firstSite;
    for (MicroOp op : ops) {
      if (op instanceof ClockRead clock && clock.tripCycles > 0) {
        clockReads.set(op.instruction);
      }
      if (op instanceof Requester requester) {
        List<Site> own = requester.sites(kernel.lineOf(op.instruction));
        requester.firstSite = number;
        number += own.size();
        sites.computeIfAbsent(op.instruction, unused -> new ArrayList<>()).addAll(own);
      }
    }
    RegisterReads reads = new RegisterReads();
    List<Operation> operations = kernel.flow().listing().operations();
    return IntStream.range(span.first(), span.end())
        .mapToObj(
            at -> {
              Operation operation = EvictionPolicies.spelledOut(operations, at);
              return (clockReads.get(at) ? operation.with(Opcode.STEERING_CLOCK) : operation)
                  .inTrace(reads, sites.getOrDefault(at, List.of()), kernel.lineOf(at));
            })
        .toList();
  }

  private void link(Stretch stretch) {
    stretch.next = stretchAt(stretch.firstInstruction + stretch.instructions);
    if (stretch.transfer != null && stretch.transfer.kind != Transfer.Kind.INDIRECT) {
      stretch.target = stretchAt((int) stretch.transfer.target);
    }
  }

  private Loop loop(
      Slice slice, List<List<MicroOp>> kept, Communication communication, int head, BitSet body) {
    boolean calls =
        body.stream().anyMatch(run -> kernel.flow().runs().get(run).callees().length > 0);
    BitSet written =
        LoopBody.writtenIn(kept, calls ? IntStream.range(0, kept.size()) : body.stream());
    int[] handedOn = slice.neededAt(head).filter(written::get).toArray();
    return new Loop(
        body,
        Arrays.stream(handedOn).filter(variable -> !variables.isPredicate(variable)).toArray(),
        Arrays.stream(handedOn).filter(variables::isPredicate).toArray(),
        communication.pollingLoops.get(head));
  }
}
