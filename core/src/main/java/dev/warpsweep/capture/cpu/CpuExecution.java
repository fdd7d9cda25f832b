package dev.warpsweep.capture.cpu;

import dev.warpsweep.capture.instrument.PtxBackend;
import dev.warpsweep.capture.instrument.PtxProgram;
import dev.warpsweep.capture.instrument.Recording;
import dev.warpsweep.capture.program.BlockRange;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.workload.KernelCall;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;

/** One pass through a program's launches on the calling thread. */
public final class CpuExecution implements PtxBackend.Execution {
  private final PtxProgram program;
  private final Limits limits;
  private final Shapes shapes = new Shapes();
  private final Memory memory;
  private final List<Planner.Plan> plans;
  private final IdentityHashMap<Planner.Plan, Executable> executables = new IdentityHashMap<>();

  CpuExecution(PtxProgram program, BitSet wantedAtEnd, Limits limits) {
    this.program = program;
    this.limits = limits;
    memory = new Memory(program, limits.heldBytes());
    plans = Planner.plan(program, wantedAtEnd, shapes);
  }

  @Override
  public void run(int launch, Recording recording) {
    KernelCall call = program.variant().launches().get(launch);
    Planner.Plan plan = plans.get(launch);
    Executable executable =
        executables.computeIfAbsent(
            plan, unused -> new Executable(plan.code(), plan.slice(), shapes));
    memory.startLaunch(plan.code().kernel(), call);
    ThreadBlock block = new ThreadBlock(program, call, executable, memory, limits);
    long done = 0;
    Recording.Part part = recording.ranges().isEmpty() ? null : recording.nextPart();
    for (BlockRange range : recording.ranges()) {
      if (plan.slice().writesBuffers()) {
        runUnrecorded(block, done, range.first());
      }
      block.recordInto(part);
      for (done = range.first(); done < range.end(); done++) {
        block.run(done);
        Objects.requireNonNull(part).endBlock(done);
      }
    }
    if (plan.steersLater()) {
      runUnrecorded(block, done, call.grid().count());
    }
    if (part != null) {
      part.finish();
    }
  }

  /**
   * What one of {@link PtxProgram#buffers} holds now. It has all that kernels wrote only under
   * {@link CpuBackend#computingOutputs}.
   */
  public ByteBuffer read(int buffer) {
    Buffer wanted = program.buffers().get(buffer);
    ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(wanted.bytes()));
    while (bytes.hasRemaining()) {
      byte[] page = memory.global.page(wanted.base() + bytes.position());
      bytes.put(page, 0, Math.min(page.length, bytes.remaining()));
    }
    return bytes.flip().order(ByteOrder.LITTLE_ENDIAN);
  }

  @Override
  public void close() {}

  private static void runUnrecorded(ThreadBlock block, long first, long end) {
    block.recordInto(null);
    for (long index = first; index < end; index++) {
      block.run(index);
    }
  }
}
