package dev.warpsweep.capture.cpu;

import com.carrotsearch.hppc.IntArrayList;
import dev.warpsweep.capture.instrument.PtxProgram;
import dev.warpsweep.capture.instrument.Recording;
import dev.warpsweep.capture.program.KernelFault;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.trace.Generic;
import dev.warpsweep.workload.KernelCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Runs the blocks of one launch, one at a time. Its warps take turns from barrier to barrier. */
final class ThreadBlock {
  final PtxProgram program;
  final Executable executable;
  final Memory memory;
  final Barriers barriers;
  final Shape scratch = new Shape();
  final long[] addresses = new long[Shape.LANES];

  /** Counts the times that a warp has started to run. */
  long turn;

  private final KernelCall call;
  private final Limits limits;
  private final Warp[] warps;
  private final List<Value> indexRegisters = new ArrayList<>();
  private final IntArrayList indexAxes = new IntArrayList();
  private long linearIndex;
  private long instructions;
  private long events;

  /** The instruction that last waited in vain, if memory has not changed since. */
  private @Nullable PtxInstruction waiting;

  private long eventsAtProgress;

  ThreadBlock(
      PtxProgram program, KernelCall call, Executable executable, Memory memory, Limits limits) {
    this.program = program;
    this.call = call;
    this.executable = executable;
    this.memory = memory;
    this.limits = limits;
    barriers = new Barriers(executable.needed);
    Value[] common = executable.newRegisters();
    Map<Integer, String> perThread = new TreeMap<>();
    executable.needed.stream().forEach(register -> setFixed(register, common[register], perThread));
    int threads = (int) call.block().count();
    warps = new Warp[(threads + Shape.LANES - 1) / Shape.LANES];
    for (int warp = 0; warp < warps.length; warp++) {
      int first = warp * Shape.LANES;
      int lanes = Math.min(Shape.LANES, threads - first);
      Value[] template = common.clone();
      perThread.forEach(
          (register, name) -> template[register] = special(register, name, first, lanes));
      warps[warp] = new Warp(this, warp, -1 >>> Shape.LANES - lanes, template);
    }
  }

  /** Sends the blocks that follow to a part of a recording, or nowhere. */
  void recordInto(Recording.@Nullable Part part) {
    for (Warp warp : warps) {
      warp.log = part == null ? null : part.warp(warp.index);
    }
  }

  void run(long linearBlock) {
    linearIndex = linearBlock;
    instructions = 0;
    events = 0;
    progress();
    for (int i = 0; i < indexAxes.size(); i++) {
      indexRegisters.get(i).base =
          SpecialRegisters.coordinate(linearBlock, call.grid(), indexAxes.get(i));
    }
    memory.startBlock();
    barriers.startBlock();
    for (Warp warp : warps) {
      warp.start();
    }
    while (true) {
      boolean ran = false;
      int alive = 0;
      for (Warp warp : warps) {
        turn++;
        ran |= warp.run();
        alive |= warp.alive;
      }
      if (alive == 0) {
        return;
      } else if (barriers.open(warps)) {
        progress();
      } else if (!ran) {
        throw deadlock(barriers.anyWaiter().orElseThrow());
      }
    }
  }

  /** Counts a basic block against the limits. */
  void count(Warp warp, Executable.Body body) {
    instructions += body.instructions;
    events += body.events;
    if (instructions > limits.instructions() || events > limits.events()) {
      throw pastLimit(warp, body.node.block().first());
    }
  }

  /** Stands in for the clocks: it rises with the work done in this block. */
  long clock() {
    return instructions;
  }

  void progress() {
    waiting = null;
    eventsAtProgress = events;
  }

  void spin(PtxInstruction at) {
    waiting = at;
  }

  KernelFault fault(PtxInstruction at, int thread, String deed) {
    return new KernelFault(at.source(), call, linearIndex, thread, deed);
  }

  private KernelFault pastLimit(Warp warp, PtxInstruction at) {
    if (waiting != null && eventsAtProgress < events / 2) {
      String deed =
          "is in a deadlock: it waits for a value that no thread of its block writes"
              + " (on the CPU, blocks run one after another)";
      return barriers
          .anyWaiter()
          .map(ThreadBlock::deadlock)
          .orElse(warp.fault(waiting, warp.firstLane(), deed));
    }
    String limit =
        events > limits.events()
            ? limits.events() + " basic blocks and requests"
            : limits.instructions() + " warp instructions";
    return warp.fault(
        at, warp.firstLane(), "seems never to end: its block has passed the limit of " + limit);
  }

  private static KernelFault deadlock(Barriers.Waiter waiter) {
    String deed = "is in a deadlock: it waits at a barrier that too few threads reach";
    return waiter
        .warp()
        .fault(waiter.barrier().at(), Integer.numberOfTrailingZeros(waiter.lanes()), deed);
  }

  private void setFixed(int register, Value value, Map<Integer, String> perThread) {
    Registers.Fixed fixed = executable.code.registers().fixed(register);
    if (fixed instanceof Registers.Literal literal) {
      value.base = literal.value();
    } else if (fixed instanceof Registers.Pointer pointer) {
      value.base = pointer.address();
    } else if (fixed instanceof Registers.Parameter parameter) {
      long address = Generic.CONSTANT_WINDOW + parameter.offset();
      value.base =
          parameter.width().extend(memory.read(address, 0, parameter.width().bits() / Byte.SIZE));
    } else if (fixed instanceof Registers.Special special
        && SpecialRegisters.blockAxis(special.name()) >= 0) {
      indexRegisters.add(value);
      indexAxes.add(SpecialRegisters.blockAxis(special.name()));
    } else if (fixed instanceof Registers.Special special) {
      perThread.put(register, special.name());
    }
  }

  /** Lanes past the block's last thread copy it, which keeps a lone thread's values uniform. */
  private Value special(int register, String name, int firstThread, int lanes) {
    Value value = executable.newValue(register);
    long[] values = scratch.offsets;
    Arrays.setAll(
        values,
        lane ->
            SpecialRegisters.value(
                name, call, memory.shared.bytes, firstThread + Math.min(lane, lanes - 1)));
    Shape found = value.finder.find(values);
    value.assign(found == null ? 0 : values[0], found == null ? scratch : found, 0);
    return value;
  }
}
