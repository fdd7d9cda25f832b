package dev.warpsweep.capture.cpu;

import dev.warpsweep.isa.ptx.PtxFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A slice of a kernel, ready to run. It learns as it runs, so it belongs to one thread. */
final class Executable {
  /** The part of a basic block that is in the slice. */
  static final class Body {
    final Node node;
    final int instructions;

    /** The most entries that it adds to a log: one for itself and one for each request. */
    final int events;

    final BitSet live;
    private final DirectOp[] ops;

    private Body(Node node, DirectOp[] ops, BitSet live) {
      this.node = node;
      this.ops = ops;
      this.live = live;
      instructions = node.block().instructions().size();
      events = 1 + (int) node.steps().stream().filter(Step::essential).count();
    }

    void run(Warp warp) {

      for (DirectOp op : ops) {
        op.run(warp);
      }
    }
  }

  final Decoder.Code code;
  final Body[] bodies;
  final BitSet needed;
  private final Shapes shapes;
  private final BitSet used;
  private final BitSet outliving = new BitSet();
  private final Map<Integer, ShapeFinder> finders = new HashMap<>();
  private final Map<PtxFunction, List<Integer>> ownRegisters = new HashMap<>();

  Executable(Decoder.Code code, Slice slice, Shapes shapes) {
    this.code = code;
    this.shapes = shapes;
    needed = slice.registers();
    used = (BitSet) needed.clone();
    List<List<Step>> kept = new ArrayList<>();
    int index = 0;
    for (Node node : code.nodes()) {
      List<Step> own = new ArrayList<>();
      for (Step step : node.steps()) {
        if (slice.steps().get(index++)) {
          own.add(step);
          Arrays.stream(step.writes()).forEach(used::set);
        }
      }
      kept.add(own);
    }
    BitSet[] live = Liveness.of(code.nodes(), kept);
    bodies = new Body[live.length];
    for (int block = 0; block < bodies.length; block++) {
      DirectOp[] ops = Burst.fuse(kept.get(block).stream().map(Executable::opOf).toList());
      bodies[block] = new Body(code.nodes().get(block), ops, live[block]);
      outliving.or(live[block]);
    }
    outliving.and(used);
    for (int register : outliving.stream().toArray()) {
      PtxFunction owner = code.registers().owner(register);
      if (owner != null) {
        ownRegisters.computeIfAbsent(owner, unused -> new ArrayList<>()).add(register);
      }
    }
  }

  /**
   * A register file with an entry for each register in use. Warps and calls share the entries of
   * the registers that live within one basic block, since they never take turns inside one.
   */
  Value[] newRegisters() {
    Value[] registers = new Value[code.registers().count()];
    used.stream().forEach(register -> registers[register] = newValue(register));
    return registers;
  }

  /** A copy of a register file in which a function's longer-lived registers are new. */
  Value[] forCall(Value[] template, PtxFunction function) {
    Value[] registers = template.clone();
    ownRegisters
        .getOrDefault(function, List.of())
        .forEach(register -> registers[register] = newValue(register));
    return registers;
  }

  Value newValue(int register) {
    ShapeFinder finder =
        finders.computeIfAbsent(
            register, unused -> new ShapeFinder(shapes, code.registers().bits(register)));
    return new Value(finder, outliving.get(register));
  }

  private static DirectOp opOf(Step step) {
    DirectOp op = DirectOp.of(step.op().get());
    int guard = step.guard();
    return guard == Registers.NONE ? op : DirectOp.guarded(guard, op);
  }
}
