package dev.warpsweep.capture.cpu;

import dev.warpsweep.BadInputException;
import dev.warpsweep.capture.instrument.PtxProgram;
import dev.warpsweep.isa.ptx.BasicBlock;
import dev.warpsweep.isa.ptx.Call;
import dev.warpsweep.isa.ptx.FlowOrder;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.MemorySite;
import dev.warpsweep.isa.ptx.Operand;
import dev.warpsweep.isa.ptx.PtxFunction;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxType;
import dev.warpsweep.isa.ptx.StateSpace;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Decodes a kernel's basic blocks into steps and endings. */
final class Decoder {
  /**
   * A decoded kernel.
   *
   * @param links the copies that calls, returns and barriers make, as steps that never run
   */
  record Code(
      Kernel kernel,
      Registers registers,
      List<Routine> routines,
      List<Node> nodes,
      List<Step> links) {
    /** Every step and link, in the order of the text. */
    List<Step> allSteps() {
      return Stream.concat(nodes.stream().flatMap(node -> node.steps().stream()), links.stream())
          .toList();
    }
  }

  private final Kernel kernel;
  private final FlowOrder flow;
  private final List<Routine> routines = new ArrayList<>();
  private final List<Step> links = new ArrayList<>();

  private Decoder(Kernel kernel) {
    this.kernel = kernel;
    flow = FlowOrder.of(kernel.successors());
  }

  static Code decode(PtxProgram program, Kernel kernel, Shapes shapes) {
    Registers registers = new Registers();
    Decoder decoder = new Decoder(kernel);
    List<Emitter> emitters =
        kernel.functions().stream()
            .map(function -> new Emitter(program, kernel, registers, shapes, function))
            .toList();
    emitters.forEach(out -> decoder.routines.add(decoder.routine(out)));
    List<Node> nodes = new ArrayList<>();
    for (Emitter out : emitters) {
      new ParameterDecoder(out).spillAddressed();
      kernel.blocksOf(out.function).forEach(block -> nodes.add(decoder.node(out, block)));
    }
    return new Code(kernel, registers, decoder.routines, nodes, decoder.links);
  }

  static BadInputException unknown(PtxInstruction at) {
    return at.error(
        "steers an address or a branch, and the CPU back end cannot execute it; capture --on gpu can");
  }

  private Routine routine(Emitter out) {
    PtxFunction function = out.function;
    PtxInstruction first = function.instructions().get(0);
    return new Routine(
        function,
        routines.size(),
        Symbols.addressOfFunction(kernel.module(), function.name()),
        Edge.into(kernel.blocksOf(function).get(0).index()),
        function.isEntry() ? new int[0] : words(out, first, function.parameters(), true),
        words(out, first, function.results(), true),
        out.frameStart,
        kernel.layout().frameBytes(function));
  }

  private Node node(Emitter out, BasicBlock block) {
    PtxInstruction last = block.last();
    boolean ends = last.leaves() || last.is("call") || last.isBlockBarrier();
    for (PtxInstruction at :
        block.instructions().subList(0, block.instructions().size() - (ends ? 1 : 0))) {
      Operand guard = at.guard();
      out.guard(guard == null ? Registers.NONE : out.in(at, guard, PtxType.PRED));
      instruction(out, at);
      out.guard(Registers.NONE);
    }
    List<Edge> edges =
        block.successors().stream().map(to -> Edge.of(flow, block.index(), to)).toList();
    Edge next = edges.isEmpty() ? Edge.into(block.index()) : edges.get(edges.size() - 1);
    Operand guard = ends ? last.guard() : null;
    int flip = guard instanceof Operand.Not ? -1 : 0;
    int predicate =
        guard == null
            ? Registers.NONE
            : out.in(
                last, guard instanceof Operand.Not not ? not.predicate() : guard, PtxType.PRED);
    Ending ending = ends ? ending(out, last, edges, next) : new Ending.Jump(next);
    return new Node(block, out.takeSteps(), predicate, flip, ending, next);
  }

  private void instruction(Emitter out, PtxInstruction at) {
    kernel.groupingsAt(at.line()).forEach(new Collectives(out)::log);
    List<MemorySite> sites = kernel.sitesAt(at.line());
    if (sites.size() == 2) {
      new MemoryDecoder(out).decodeCopy(sites.get(0), sites.get(1));
    } else if (sites.size() == 1) {
      site(out, sites.get(0));
    } else if (at.is("st")) {
      new ParameterDecoder(out).decode(at);
    } else if (!at.written().isEmpty()) {
      try {
        computation(out, at);
      } catch (BadInputException e) {
        // Most results feed no address or branch, and then it does not matter what they are.
        out.add(
            out.outs(at, List.copyOf(at.written())),
            new int[0],
            () -> {
              throw e;
            });
      }
    }
  }

  private static void site(Emitter out, MemorySite site) {
    if (site.space() == Space.TEXTURE) {
      new ImageDecoder(out, site.instruction()).access(site);
    } else if (site.isTile()) {
      new MatrixDecoder(out).moveTile(site);
    } else if (site.access() == Access.MATRIX_LOAD || site.access() == Access.MATRIX_STORE) {
      new MatrixDecoder(out).moveRows(site);
    } else {
      new MemoryDecoder(out).decode(site);
    }
  }

  private static void computation(Emitter out, PtxInstruction at) {
    switch (at.opcode()) {
      case "ld", "ldu" -> new ParameterDecoder(out).decode(at);
      case "mma", "wmma" -> new MatrixDecoder(out).product(at);
      case "movmatrix" -> new MatrixDecoder(out).transpose(at);
      case "txq", "suq" -> new ImageDecoder(out, at).query();
      case "shfl", "vote", "match", "redux", "activemask", "elect" ->
          new Collectives(out).decode(at);
      default -> new ArithmeticDecoder(out).decode(at);
    }
  }

  private Ending ending(Emitter out, PtxInstruction at, List<Edge> edges, Edge next) {
    return switch (at.opcode()) {
      case "bra" -> new Ending.Jump(edges.get(0));
      case "brx" ->
          new Ending.Table(
              at, out.in(at, 0, PtxType.U32), edges.subList(0, out.function.targets(at).size()));
      case "call" -> call(out, at, next);
      case "trap" ->
          (warp, lanes) -> {
            throw warp.fault(
                at, Integer.numberOfTrailingZeros(lanes), "stops the kernel with a trap");
          };
      case "ret", "exit" ->
          at.is("exit") || out.function.isEntry()
              ? Warp::exit
              : new Ending.Return(words(out, at, out.function.results(), true));
      default -> barrier(out, at, next);
    };
  }

  private Ending call(Emitter out, PtxInstruction at, Edge next) {
    Call call = Call.of(at);
    int[] arguments = words(out, at, call.arguments(), false);
    int[] results = words(out, at, call.results(), true);
    if (call.calls(Call.ASSERT)) {
      return new Ending.FailedAssert(at, arguments.length == 0 ? out.zero : arguments[0]);
    }
    if (call.calls(Call.PRINTF) || call.calls(Call.FREE)) {
      return new Ending.Jump(next);
    }
    List<Routine> callees =
        routines.stream()
            .filter(callee -> !callee.function().isEntry())
            .filter(callee -> call.isIndirect() || call.calls(callee.function().name()))
            .filter(
                callee ->
                    callee.parameters().length == arguments.length
                        && callee.results().length == results.length)
            .toList();
    for (Routine callee : callees) {
      IntStream.range(0, arguments.length).forEach(i -> link(callee.parameters()[i], arguments[i]));
      IntStream.range(0, results.length).forEach(i -> link(results[i], callee.results()[i]));
    }
    return new Ending.Invoke(
        at, out.in(at, call.target(), PtxType.U64), callees, arguments, results, next);
  }

  private Ending barrier(Emitter out, PtxInstruction at, Edge next) {
    int first = at.has("red") ? 1 : 0;
    boolean counts = at.operands().size() > 2 * first + 1;
    int threads = counts ? out.in(at, first + 1, PtxType.U32) : out.zero;
    int vote = at.has("red") ? out.in(at, at.operands().size() - 1, PtxType.PRED) : out.zero;
    int result = at.has("red") ? out.out(at, at.operand(0)) : Registers.NONE;
    if (at.has("red")) {
      link(result, vote);
    }
    return new Ending.Barrier(
        at, !at.has("arrive"), out.in(at, first, PtxType.U32), threads, vote, result, next);
  }

  private void link(int to, int from) {
    links.add(
        new Step(new int[] {to}, new int[] {from}, Registers.NONE, null, false, () -> warp -> {}));
  }

  /** The registers that carry a list of parameters, arguments or results. */
  private static int[] words(
      Emitter out, PtxInstruction at, List<Operand> operands, boolean written) {
    int[] words = {};
    for (Operand operand : operands.stream().flatMap(each -> each.elements().stream()).toList()) {
      words =
          operand instanceof Operand.Symbol symbol && symbol.variable().space() == StateSpace.PARAM
              ? Emitter.concat(words, out.words(symbol.variable()))
              : Emitter.concat(
                  words, written ? out.out(at, operand) : out.in(at, operand, PtxType.B64));
    }
    return words;
  }
}
