package dev.warpsweep.sweep;

import dev.warpsweep.capture.Backends;
import dev.warpsweep.capture.Compiled;
import dev.warpsweep.capture.Sampling;
import dev.warpsweep.capture.program.Backend;
import dev.warpsweep.capture.program.BlockRange;
import dev.warpsweep.capture.program.LaunchSink;
import dev.warpsweep.capture.program.Program;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.workload.KernelCall;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The likely size of a variant's trace, from the first blocks of each launch, run on the CPU. */
final class TrialRun {
  private static final int BLOCKS = 4;

  private double blocks;
  private double requests;
  private double warpInstructions;
  private double executedInstructions;

  /** Whether the blocks were proved to repeat one another. */
  private boolean areAlike;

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
          TrialRun first = run(compiled, call, blocks, sampling);
          double scale = times * (double) call.grid().count() / first.blocks;
          double budgetShare =
              sampling.budgetInstructions() / (scale / times * first.warpInstructions);
          whole.executedInstructions +=
              first.areAlike
                  ? first.warpInstructions / first.blocks
                  : Math.min(1, budgetShare) * scale * first.warpInstructions;
          whole.requests += scale * first.requests;
          whole.warpInstructions += scale * first.warpInstructions;
        });
    return whole;
  }

  double requests() {
    return requests;
  }

  /** Those that capture must execute one by one. */
  double executedInstructions() {
    return executedInstructions;
  }

  double warpInstructions() {
    return warpInstructions;
  }

  /** The launch runs by itself: as one of a sequence, it might have to run whole. */
  private static TrialRun run(
      Compiled.Ready compiled, KernelCall call, long blocks, Sampling sampling) {
    Program program =
        new Compiled.Ready(compiled.variant().withOnly(call), compiled.binary()).program();
    Backend.Runner runner = Backends.CPU.open(compiled.binary().target()).open(program);
    while (true) {
      TrialRun seen = new TrialRun();
      try (Backend.Execution execution = runner.load()) {
        execution.run(
            0, seen.sinkFor(sampling, program.kernels().get(0).describe(call, List.of()), blocks));
        return seen;
      } catch (Backend.StartAgain again) {
        // The executor has learnt what else it must compute.
      }
    }
  }

  private LaunchSink sinkFor(Sampling sampling, Launch launch, long wanted) {
    return new LaunchSink() {
      @Override
      public int sms() {
        return sampling.sms();
      }

      @Override
      public long waveBlocks() {
        return sampling.waveBlocks(launch);
      }

      @Override
      public List<BlockRange> begin(Code code, long residentBlocks) {
        return List.of(new BlockRange(0, wanted));
      }

      @Override
      public Runnable prepare(Chunk chunk) {
        return () -> add(chunk);
      }
    };
  }

  private void add(Chunk chunk) {
    areAlike |= chunk.runs().stream().anyMatch(run -> run.count() > 1);
    blocks += (double) chunk.blocks();
    requests += (double) chunk.requests();
    warpInstructions += (double) chunk.instructions();
  }
}
