package dev.warpsweep.capture;

import dev.warpsweep.capture.program.Backend;
import dev.warpsweep.capture.program.BlockRange;
import dev.warpsweep.capture.program.LaunchSink;
import dev.warpsweep.capture.program.MachineKernel;
import dev.warpsweep.capture.program.Program;
import dev.warpsweep.compile.Binary;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Copy;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.store.EncodedChunk;
import dev.warpsweep.trace.store.TraceSummary;
import dev.warpsweep.trace.store.TraceWriter;
import dev.warpsweep.workload.KernelCall;
import dev.warpsweep.workload.Variant;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the trace of one compiled variant. */
public final class Capture {
  private final Program program;
  private final Backend backend;
  private final Backend.Runner runner;
  private final Sampling sampling;

  /** For each launch that is known to be over the budget. */
  private final Map<KernelCall, SamplePlan> plans = new HashMap<>();

  private Capture(Compiled.Ready compiled, Backend backend, Sampling sampling) {
    program = compiled.program();
    runner = backend.open(program);
    this.backend = backend;
    this.sampling = sampling;
  }

  /**
   * Writes the trace to {@code folder}, whole or not at all.
   *
   * @throws BadInputException with the reason why this variant has no trace
   */
  public static TraceSummary run(
      Compiled.Ready compiled, Backend backend, Sampling sampling, Path folder) {
    Capture capture = new Capture(compiled, backend, sampling);
    Optional<TraceSummary> trace;
    do {
      trace = capture.attempt(folder);
    } while (trace.isEmpty());
    return trace.get();
  }

  /** Returns nothing if the pass has shown how the next must differ. */
  private Optional<TraceSummary> attempt(Path folder) {
    List<Launch> launches = new ArrayList<>();
    HostCopies copies = new HostCopies(program);
    try (TraceWriter writer = new TraceWriter(folder);
        Backend.Execution execution = runner.load()) {
      for (KernelCall call : program.variant().launches()) {
        LaunchCapture launch =
            new LaunchCapture(program.kernels().get(launches.size()), call, writer, copies);
        try {
          execution.run(launches.size(), launch);
          launch.watch.end();
        } catch (Watch.Replan replan) {
          plans.put(call, replan.plan);
          return Optional.empty();
        } catch (Backend.StartAgain again) {
          return Optional.empty();
        }
        launches.add(launch.described);
      }
      return Optional.of(writer.finish(manifest(copies.copies(), launches)));
    }
  }

  private final class LaunchCapture implements LaunchSink {
    private final KernelCall call;
    private final TraceWriter writer;
    private final HostCopies copies;
    private final @Nullable SamplePlan plan;
    private Launch described;
    private boolean begun;
    private Watch watch = chunk -> {};

    LaunchCapture(MachineKernel kernel, KernelCall call, TraceWriter writer, HostCopies copies) {
      this.call = call;
      this.writer = writer;
      this.copies = copies;
      plan = plans.get(call);
      described = kernel.describe(call, List.of());
    }

    @Override
    public int sms() {
      return sampling.sms();
    }

    @Override
    public long waveBlocks() {
      return sampling.waveBlocks(described);
    }

    @Override
    public List<BlockRange> begin(Code code, long residentBlocks) {
      if (begun) {
        writer.discardLaunch();
      }
      begun = true;
      writer.beginLaunch(code);
      if (residentBlocks > 0) {
        described =
            described.withSample(List.of()).withResidentBlocks(residentBlocks, call.cooperative());
        watch = chunk -> {};
      } else if (plan == null) {
        watch = new BudgetWatch(sampling, described, code, program.buffers());
      } else {
        described = described.withSample(plan.runs());
        watch = new SampleReview(plan);
      }
      return Launches.ranges(described);
    }

    @Override
    public void tracedBy(String other) {
      described = described.withBackend(other);
    }

    @Override
    public Runnable prepare(Chunk chunk) {
      copies.note(chunk);
      EncodedChunk encoded = new EncodedChunk(chunk);
      return () -> {
        watch.see(chunk);
        writer.add(encoded);
      };
    }
  }

  private Manifest manifest(List<Copy> copies, List<Launch> launches) {
    Variant variant = program.variant();
    Binary binary = program.module().binary();
    return new Manifest(
        variant.workload(),
        variant.name(),
        variant.params(),
        variant.swept(),
        variant.problem(),
        variant.group(),
        new Manifest.Capture(
            backend.name(),
            backend.device(),
            binary.target(),
            binary.compiler(),
            MachineKernel.hashOf(program.kernels())),
        program.buffers(),
        copies,
        launches,
        binary.sources());
  }
}
