package dev.warpsweep.capture.cpu;

import dev.warpsweep.capture.instrument.PtxProgram;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.Layout;
import dev.warpsweep.isa.ptx.Operand;
import dev.warpsweep.isa.ptx.PtxFunction;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxType;
import dev.warpsweep.isa.ptx.PtxVariable;
import dev.warpsweep.isa.ptx.StateSpace;
import dev.warpsweep.trace.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Turns the operands of one function into register numbers, and collects its steps. */
final class Emitter {
  private static final int WORD_BYTES = 8;

  final PtxProgram program;
  final Kernel kernel;
  final Registers registers;
  final Shapes shapes;
  final PtxFunction function;
  final int zero;

  /** Holds the address in local memory at which the current call's frame starts. */
  final int frameStart;

  final int carry;
  private final int firstRegister;
  private final int[] writeCounts;
  private final Map<Integer, Integer> aliases = new HashMap<>();
  private final Map<PtxVariable, int[]> words = new HashMap<>();
  private final Map<String, int[]> derived = new HashMap<>();
  private List<Step> steps = new ArrayList<>();
  private int guard = Registers.NONE;

  Emitter(
      PtxProgram program, Kernel kernel, Registers registers, Shapes shapes, PtxFunction function) {
    this.program = program;
    this.kernel = kernel;
    this.registers = registers;
    this.shapes = shapes;
    this.function = function;
    zero = registers.literal(0);
    frameStart = function.isEntry() ? zero : registers.add(function, Long.SIZE);
    carry = registers.add(function, 1);
    firstRegister = registers.count();
    function.registers().forEach(register -> registers.add(function, register.type().bits()));
    writeCounts = new int[function.registers().size()];
    for (PtxInstruction instruction : function.instructions()) {
      instruction.written().forEach(register -> writeCounts[register.index()]++);
    }
    for (Operand parameter : function.parameters()) {
      if (parameter instanceof Operand.Register register) {
        writeCounts[register.index()]++;
      }
    }
  }

  /** Returns the steps since the last call. */
  List<Step> takeSteps() {
    List<Step> taken = steps;
    steps = new ArrayList<>();
    derived.clear();
    return taken;
  }

  /** Sets the predicate under which results are written and memory is touched from now on. */
  void guard(int predicate) {
    guard = predicate;
  }

  int guard() {
    return guard;
  }

  int temporary(int bits) {
    return registers.add(function, bits);
  }

  int literal(long value) {
    return registers.literal(value);
  }

  /** The register that holds an input. */
  int in(PtxInstruction at, Operand operand, PtxType type) {
    if (operand instanceof Operand.Register register) {
      int number = firstRegister + register.index();
      return aliases.getOrDefault(number, number);
    } else if (operand instanceof Operand.Immediate immediate) {
      return literal(immediate.bitsAs(type));
    } else if (operand instanceof Operand.Not not) {
      return calculate(IntegerFormulas.NOT, 1, in(at, not.predicate(), type));
    } else if (operand instanceof Operand.Special special) {
      return special(at, special.name());
    } else if (operand instanceof Operand.Symbol symbol) {
      return addressOf(at, symbol);
    } else if (operand instanceof Operand.FunctionName name) {
      return literal(Symbols.addressOfFunction(program.module(), name.name()));
    } else if (operand instanceof Operand.Group group && group.elements().size() == 1) {
      return in(at, group.elements().get(0), type);
    }
    throw at.error("has the operand " + operand + ", expected a register or a number");
  }

  int in(PtxInstruction at, int operand, PtxType type) {
    return in(at, at.operand(operand), type);
  }

  int[] ins(PtxInstruction at, List<Operand> operands, PtxType type) {
    return operands.stream().mapToInt(operand -> in(at, operand, type)).toArray();
  }

  /** The register that takes a result. */
  int out(PtxInstruction at, Operand operand) {
    if (operand instanceof Operand.Register register) {
      return firstRegister + register.index();
    } else if (operand instanceof Operand.Sink) {
      return temporary(Long.SIZE);
    } else if (operand instanceof Operand.Group group && group.elements().size() == 1) {
      return out(at, group.elements().get(0));
    }
    throw at.error("has the result " + operand + ", expected a register");
  }

  int[] outs(PtxInstruction at, List<Operand> operands) {
    return operands.stream().mapToInt(operand -> out(at, operand)).toArray();
  }

  /** The registers that hold a parameter or result of a call, eight bytes to each. */
  int[] words(PtxVariable parameter) {
    int count =
        (int) Math.min(Layout.MAX_LOCAL_BYTES, parameter.bytes() + WORD_BYTES - 1) / WORD_BYTES;
    int bits = (int) Math.min(WORD_BYTES, parameter.bytes()) * Byte.SIZE;
    return words.computeIfAbsent(
        parameter, unused -> IntStream.range(0, count).map(word -> temporary(bits)).toArray());
  }

  /** Temporaries made from one register, which a basic block shares if that is fixed. */
  int[] oncePerBlock(int source, String kind, Supplier<int[]> emit) {
    return guard == Registers.NONE && registers.fixed(source) != null
        ? derived.computeIfAbsent(source + kind, unused -> emit.get())
        : emit.get();
  }

  /** Computes a temporary, whatever the guard. Inputs that are left out are zero. */
  int calculate(Formula formula, int bits, int... inputs) {
    int outer = guard;
    int result = temporary(bits);
    guard = Registers.NONE;
    assign(result, formula, inputs);
    guard = outer;
    return result;
  }

  /** Computes a result in the lanes that the guard allows. */
  void assign(int result, Formula formula, int... inputs) {
    int a = inputs[0];
    int b = inputs.length > 1 ? inputs[1] : zero;
    int c = inputs.length > 2 ? inputs[2] : zero;
    add(
        new int[] {result},
        new int[] {a, b, c},
        () -> CalculationClasses.create(formula, shapes, result, a, b, c));
    int index = result - firstRegister;
    if (guard != Registers.NONE
        || index < 0
        || index >= writeCounts.length
        || writeCounts[index] != 1) {
      return;
    }
    // Later readers take a fixed value directly, and the slice then drops this step.
    if (formula.equals(Formula.MOVE) && registers.fixed(a) != null) {
      aliases.put(result, a);
    } else if (registers.fixed(a) instanceof Registers.Literal x
        && registers.fixed(b) instanceof Registers.Literal y
        && registers.fixed(c) instanceof Registers.Literal z) {
      aliases.put(result, literal(formula.apply(x.value(), y.value(), z.value())));
    }
  }

  void add(int[] writes, int[] reads, Supplier<Op> op) {
    steps.add(new Step(writes, reads, guard, null, false, op));
  }

  void add(int[] writes, int[] reads, Step.Touch touch, Supplier<Op> op) {
    steps.add(new Step(writes, reads, guard, touch, false, op));
  }

  void addEssential(int[] reads, Supplier<Op> op) {
    steps.add(new Step(new int[0], reads, guard, null, true, op));
  }

  static int[] concat(int[] first, int... second) {
    return IntStream.concat(Arrays.stream(first), Arrays.stream(second)).toArray();
  }

  private int special(PtxInstruction at, String name) {
    if (name.startsWith("%clock") || name.startsWith("%globaltimer")) {
      int time = temporary(Long.SIZE);
      int shift = name.endsWith("_hi") ? Integer.SIZE : 0;
      add(
          new int[] {time},
          new int[0],
          () -> warp -> warp.set(time, warp.block.clock() >>> shift, Shape.UNIFORM));
      return time;
    }
    if (name.startsWith("%envreg")) {
      throw at.error("is not supported: warpsweep cannot trace cooperative launches (grid.sync)");
    }
    if (!SpecialRegisters.knows(name)) {
      throw at.error("reads " + name + ", which the CPU back end does not have");
    }
    return registers.of(new Registers.Special(name));
  }

  private int addressOf(PtxInstruction at, Operand.Symbol symbol) {
    PtxVariable variable = symbol.variable();
    if (variable.space() == StateSpace.GLOBAL) {
      Buffer buffer = program.bufferOf(variable);
      int target = Targets.ofBuffer(program.buffers().indexOf(buffer));
      return registers.of(new Registers.Pointer(buffer.base() + symbol.offset(), target));
    }
    if (!kernel.layout().places(variable)) {
      throw at.error("takes the address of " + variable.name() + ", which has none");
    }
    int offset = literal(kernel.layout().offsetOf(variable) + symbol.offset());
    boolean inFrame = variable.space() == StateSpace.LOCAL || variable.space() == StateSpace.PARAM;
    return inFrame && !function.isEntry()
        ? calculate(IntegerFormulas.ADD, Long.SIZE, frameStart, offset)
        : offset;
  }
}
