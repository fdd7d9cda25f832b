package dev.warpsweep.capture;

import dev.warpsweep.BadInputException;
import dev.warpsweep.capture.instrument.lower.Lowering;
import dev.warpsweep.compile.Binary;
import dev.warpsweep.isa.ptx.Kernel;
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

/** Makes the trace of one compiled variant. */
public final class Capture {
  private final Binary binary;
  private final Program program;
  private final Backend backend;
  private final Sampling sampling;
  private final Map<Kernel, Lowering> lowerings = new HashMap<>();

  /** For each launch that is known to be over the budget. */
  private final Map<KernelCall, SamplePlan> plans = new HashMap<>();

  private Capture(Compiled.Ready compiled, Backend backend, Sampling sampling) {
    binary = compiled.binary();
    program = compiled.program();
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

  /**
   * Returns nothing if a launch turned out to need other blocks, which the next attempt will take.
   */
  private Optional<TraceSummary> attempt(Path folder) {
    List<Launch> launches = new ArrayList<>();
    HostCopies copies = new HostCopies(program);
    try (TraceWriter writer = new TraceWriter(folder);
        Backend.Execution execution = backend.load(program)) {
      for (KernelCall call : program.variant().launches()) {
        Kernel kernel = program.kernels().get(launches.size());
        SamplePlan plan = plans.get(call);
        Launch launch =
            Launches.describe(kernel, call, binary.code(), plan == null ? List.of() : plan.runs());
        Lowering lowering =
            lowerings.computeIfAbsent(kernel, k -> Lowering.of(k, binary.code().listing()));
        Watch watch =
            plan == null
                ? new BudgetWatch(sampling, launch, lowering.code(), program.buffers())
                : new SampleReview(plan);
        try {
          execution.run(launches.size(), recording(lowering, launch, writer, copies, watch));
          watch.end();
        } catch (Watch.Replan replan) {
          plans.put(call, replan.plan);
          return Optional.empty();
        }
        launches.add(launch);
      }
      return Optional.of(writer.finish(manifest(copies.copies(), launches)));
    }
  }

  private static Recording recording(
      Lowering lowering, Launch launch, TraceWriter writer, HostCopies copies, Watch watch) {
    Code code = lowering.code();

    writer.beginLaunch(code);
    return new LoweredRecording(
        lowering,
        launch.warpsPerBlock(),
        Launches.ranges(launch),
        chunk -> {
          copies.note(chunk);
          EncodedChunk encoded = new EncodedChunk(chunk);
          return () -> {
            watch.see(chunk);
            writer.add(encoded);
          };
        });
  }

  private Manifest manifest(List<Copy> copies, List<Launch> launches) {
    Variant variant = program.variant();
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
            Launches.hashOf(program.kernels())),
        program.buffers(),
        copies,
        launches,
        binary.sources());
  }
}
