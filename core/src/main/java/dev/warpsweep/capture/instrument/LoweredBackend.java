package dev.warpsweep.capture.instrument;

import dev.warpsweep.capture.instrument.lower.Lowering;
import dev.warpsweep.capture.program.Backend;
import dev.warpsweep.capture.program.LaunchSink;
import dev.warpsweep.capture.program.Program;
import dev.warpsweep.compile.Binary;
import dev.warpsweep.isa.ptx.Kernel;
import java.util.HashMap;
import java.util.Map;

/** Makes traces from logs of what threads did in terms of the PTX. */
public record LoweredBackend(PtxBackend logs) implements Backend {
  @Override
  public String name() {
    return logs.name();
  }

  @Override
  public String device() {
    return logs.device();
  }

  @Override
  public Runner open(Program program) {
    Binary binary = program.module().binary();
    PtxProgram ptx = PtxProgram.of(program.variant(), binary);
    Map<Kernel, Lowering> lowerings = new HashMap<>();
    return () -> {
      PtxBackend.Execution execution = logs.load(ptx);
      return new Execution() {
        @Override
        public void run(int launch, LaunchSink sink) {
          Lowering lowering =
              lowerings.computeIfAbsent(
                  ptx.kernels().get(launch),
                  kernel -> Lowering.of(kernel, binary.code().listing()));
          int warps = program.variant().launches().get(launch).warpsPerBlock();
          execution.run(
              launch,
              new LoweredRecording(lowering, warps, sink.begin(lowering.code(), 0), sink::prepare));
        }

        @Override
        public void close() {
          execution.close();
        }
      };
    };
  }
}
