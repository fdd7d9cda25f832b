package dev.warpsweep.sweep;

import dev.warpsweep.capture.Backend;
import dev.warpsweep.capture.Backends;
import dev.warpsweep.capture.BlockRange;
import dev.warpsweep.capture.Compiled;
import dev.warpsweep.capture.LoweredRecording;
import dev.warpsweep.capture.Program;
import dev.warpsweep.capture.Sampling;
import dev.warpsweep.capture.instrument.lower.Lowering;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.workload.KernelCall;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The likely size of a variant's trace, from the first blocks of each launch, run on the CPU. */
final class TrialRun {
  private static final int BLOCKS = 4;
  private static final int LEAST_SAMPLE_WAVES = 3;

  private double requests;
  private double warpInstructions;

  private TrialRun() {}

  /**
   * @throws dev.warpsweep.BadInputException if one of those blocks faults
   */
  static TrialRun of(Compiled.Ready compiled, Sampling sampling) {
    Map<KernelCall, Integer> repeats = new LinkedHashMap<>();
    compiled.variant().launches().forEach(call -> repeats.merge(call, 1, Integer::sum));
    TrialRun whole = new TrialRun();
    repeats.forEach(
        (call, times) -> {
          long blocks = Math.min(BLOCKS, call.grid().count());
          TrialRun first = run(compiled, call, blocks);
          double scale =
              times
                  * capturedBlocks(call, first.requests / (double) blocks, sampling)
                  / (double) blocks;
          whole.requests += scale * first.requests;
          whole.warpInstructions += scale * first.warpInstructions;
        });
    return whole;
  }

  double requests() {
    return requests;
  }

  double warpInstructions() {
    return warpInstructions;
  }

  /** The launch runs by itself: as one of a sequence, it might have to run whole. */
  private static TrialRun run(Compiled.Ready compiled, KernelCall call, long blocks) {
    Program program =
        new Compiled.Ready(compiled.variant().withOnly(call), compiled.binary()).program();
    TrialRun seen = new TrialRun();
    try (Backend.Execution execution =
        Backends.CPU.open(compiled.binary().target()).load(program)) {
      execution.run(
          0,
          new LoweredRecording(
              Lowering.of(program.kernels().get(0), compiled.binary().code().listing()),
              call.warpsPerBlock(),
              List.of(new BlockRange(0, blocks)),
              chunk -> () -> seen.add(chunk)));
    }
    return seen;
  }

  private void add(Chunk chunk) {
    requests += (double) chunk.requests();
    warpInstructions += (double) chunk.instructions();
  }

  private static double capturedBlocks(KernelCall call, double blockRequests, Sampling sampling) {
    double waveBlocks = (double) sampling.sms() * sampling.sm().byWarps(call.warpsPerBlock());
    return Math.min(
        (double) call.grid().count(),
        Math.max(
            LEAST_SAMPLE_WAVES * waveBlocks, (double) sampling.budgetRequests() / blockRequests));
  }
}
