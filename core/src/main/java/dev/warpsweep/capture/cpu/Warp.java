package dev.warpsweep.capture.cpu;

import dev.warpsweep.capture.instrument.lower.WarpLog;
import dev.warpsweep.capture.program.KernelFault;
import dev.warpsweep.isa.ptx.Layout;
import dev.warpsweep.isa.ptx.PtxInstruction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs 32 threads together. Lanes that branch apart wait on edges of the control-flow graph, and
 * those on the earliest edge of the latest call run first, which brings them together again.
 */
final class Warp {
  private static final int MAX_CALL_DEPTH = 4096;

  /** Lanes that wait for a value in memory to change. */
  private record Spinner(Frame frame, Edge edge, int lanes) {}

  final ThreadBlock block;
  final Memory memory;
  final int index;

  /** Room for an op's 32 results, and for its 32 addresses. */
  final Shape scratch;

  final long[] addresses;
  final Partners partners = new Partners(this);

  /** Null while the block is not recorded. */
  @Nullable WarpLog log;

  Frame frame;
  Value[] registers;

  /** The lanes that execute the current op. */
  int active;

  /** The lanes that have not exited. */
  int alive;

  /** The frame's other lanes, and those among them that only a guard keeps from the current op. */
  private int idle;

  private int skipped;
  private final Executable executable;
  private final Value[] template;
  private final Frame entry;
  private final int threads;
  private final List<Frame> calls = new ArrayList<>();
  private final List<Deque<Frame>> spareFrames = new ArrayList<>();
  private final List<Spinner> spinners = new ArrayList<>();
  private boolean spinning;
  private boolean mayStopSpinning;

  Warp(ThreadBlock block, int index, int threads, Value[] template) {
    this.block = block;
    this.index = index;
    this.threads = threads;
    this.template = template;
    memory = block.memory;
    scratch = block.scratch;
    addresses = block.addresses;
    executable = block.executable;
    executable.code.routines().forEach(unused -> spareFrames.add(new ArrayDeque<>()));
    entry = newFrame(executable.code.routines().get(0));
    entry.stackEnd = entry.routine.frameBytes();
    frame = entry;
    registers = entry.registers;
  }

  void start() {
    alive = threads;
    partners.clear();
    entry.lanes = threads;
    entry.add(entry.routine.entrance(), threads);
  }

  /** Runs until each lane has exited, waits at a barrier or spins. Returns whether any ran. */
  boolean run() {
    wakeSpinners();
    boolean ran = false;
    while (selectFrame()) {
      if (spinning) {
        spinning = false;
        spinners.add(new Spinner(frame, frame.nextEdge(), frame.takeNext()));
      } else {
        runFrom(frame.nextBlock(), frame.takeNext());
      }
      if (mayStopSpinning) {
        wakeSpinners();
      }
      ran = true;
    }
    spinning = false;
    return ran;
  }

  /** Runs basic blocks for as long as the same lanes come first. */
  private void runFrom(int firstBlock, int lanes) {
    active = lanes;
    idle = frame.lanes & ~lanes;
    for (int next = firstBlock; ; ) {
      Executable.Body body = executable.bodies[next];
      Node node = body.node;
      if (log != null) {
        log.enter(next, lanes);
      }
      block.count(this, body);
      body.run(this);
      int taken =
          node.guard() == Registers.NONE
              ? lanes
              : lanes & (registers[node.guard()].trueLanes() ^ node.flip());
      Edge edge = node.next();
      if (taken == lanes && node.ending() instanceof Ending.Jump jump) {
        edge = jump.edge();
      } else if (taken != 0) {
        if (taken != lanes) {
          frame.add(edge, lanes & ~taken);
        }
        node.ending().take(this, taken);
        return;
      }
      if (spinning || mayStopSpinning || !frame.comesFirst(edge)) {
        frame.add(edge, lanes);
        return;
      }
      next = edge.block();
    }
  }

  void runGuarded(int predicate, DirectOp op) {
    int lanes = active;
    int others = idle;
    active = lanes & registers[predicate].trueLanes();
    if (active != 0) {
      skipped = lanes & ~active;
      idle = others | skipped;
      op.run(this);
      skipped = 0;
      idle = others;
    }
    active = lanes;
  }

  int firstLane() {
    return Integer.numberOfTrailingZeros(active);
  }

  /** Writes the active lanes of a register, and any others that have no more use for it. */
  void set(int register, long base, Shape shared) {
    Value value = registers[register];
    if (idle != 0) {
      setSome(register, base, shared);
      return;
    }
    value.base = base;
    // Storing a reference costs a garbage collector's barrier.
    if (value.shape != shared) {
      value.shape = shared;
    }
  }

  /** Where to compute the lanes for {@link #setLanes}: in place, unless some must be kept. */
  Shape storageFor(int register) {
    return idle == 0 || (skipped == 0 && !registers[register].outlivesBlock)
        ? registers[register].own()
        : scratch;
  }

  /** Like {@link #set}, from 32 values. Returns their shared shape, if one was found. */
  @Nullable Shape setLanes(int register, Shape lanes) {
    Shape found = registers[register].finder.find(lanes.offsets);
    setSome(register, found == null ? 0 : lanes.offsets[0], found == null ? lanes : found);
    return found;
  }

  private void setSome(int register, long base, Shape shape) {
    Value value = registers[register];
    int kept =
        value.outlivesBlock && idle != skipped
            ? idle & ~frame.lanesDoneWith(register, executable.bodies)
            : skipped;
    value.assign(base, shape, kept);
  }

  long read(long address, int lane, int bytes) {
    return memory.read(address, index * Shape.LANES + lane, bytes);
  }

  void write(long address, int lane, int bytes, long value) {
    memory.write(address, index * Shape.LANES + lane, bytes, value);
  }

  /** Notes a change to memory, for which other lanes may be waiting. */
  void wrote() {
    block.progress();
    mayStopSpinning = !spinners.isEmpty();
  }

  /** Lets other lanes and warps run once this basic block is over. */
  void spin(PtxInstruction at) {
    spinning = true;
    block.spin(at);
  }

  void call(Ending.Invoke call, Routine callee, int lanes) {
    long stackEnd = frame.stackEnd + callee.frameBytes();
    if (stackEnd > Layout.MAX_LOCAL_BYTES || calls.size() == MAX_CALL_DEPTH) {
      String limits = Layout.MAX_LOCAL_BYTES / 1024 + " KiB and " + MAX_CALL_DEPTH + " calls";
      throw fault(
          call.at(),
          Integer.numberOfTrailingZeros(lanes),
          "overflows its stack, which holds " + limits);
    }
    Deque<Frame> spare = spareFrames.get(callee.index());
    Frame inner = spare.isEmpty() ? newFrame(callee) : spare.pop();
    inner.caller = frame;
    inner.call = call;
    inner.lanes = lanes;
    inner.stackEnd = stackEnd;
    inner.add(callee.entrance(), lanes);
    calls.add(inner);
    copy(call.passed(), inner, callee.parameters(), 0);
    if (executable.needed.get(callee.frameStart())) {
      inner.registers[callee.frameStart()].assign(frame.stackEnd, Shape.UNIFORM, 0);
    }
  }

  void returnFromCall(int[] results, int lanes) {
    Frame caller = Objects.requireNonNull(frame.caller);
    Ending.Invoke call = Objects.requireNonNull(frame.call);
    copy(results, caller, call.results(), caller.lanes & ~lanes);
    caller.add(call.next(), lanes);
    leave(frame, lanes);
  }

  void exit(int lanes) {
    alive &= ~lanes;
    block.progress();
    for (Frame outer = frame; outer != null; outer = outer.caller) {
      leave(outer, lanes);
    }
  }

  KernelFault fault(PtxInstruction at, int lane, String deed) {
    return block.fault(at, index * Shape.LANES + lane, deed);
  }

  private void leave(Frame left, int lanes) {
    left.lanes &= ~lanes;
    if (left.lanes == 0 && left != entry) {
      calls.remove(calls.lastIndexOf(left));
      spareFrames.get(left.routine.index()).push(left);
    }
  }

  private void copy(int[] sources, Frame to, int[] results, int kept) {
    for (int i = 0; i < results.length; i++) {
      if (executable.needed.get(results[i])) {
        Value source = registers[sources[i]];
        to.registers[results[i]].assign(source.base, source.shape, kept);
      }
    }
  }

  private boolean selectFrame() {
    int call = calls.size() - 1;
    while (call >= 0 && !calls.get(call).hasWaiting()) {
      call--;
    }
    Frame selected = call < 0 ? entry : calls.get(call);
    if (selected != frame) {
      frame = selected;
      registers = selected.registers;
    }
    memory.local.bytes = selected.stackEnd;
    return selected.hasWaiting();
  }

  private void wakeSpinners() {
    if (!spinners.isEmpty()) {
      spinners.forEach(spinner -> spinner.frame.add(spinner.edge, spinner.lanes));
      spinners.clear();
    }
    mayStopSpinning = false;
  }

  private Frame newFrame(Routine routine) {
    return new Frame(routine, executable.forCall(template, routine.function()));
  }
}
