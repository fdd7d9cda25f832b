package dev.warpsweep.capture.execute;

import dev.warpsweep.capture.execute.memory.DeviceMemory;
import dev.warpsweep.capture.execute.memory.GlobalBuffer;
import dev.warpsweep.capture.program.Backend;
import dev.warpsweep.capture.program.ConstantBanks;
import dev.warpsweep.capture.program.LaunchSink;
import dev.warpsweep.capture.program.Loader;
import dev.warpsweep.capture.program.MachineKernel;
import dev.warpsweep.capture.program.Program;
import dev.warpsweep.workload.KernelCall;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** One pass through a workload's launches. */
final class ProgramExecution implements Backend.Execution {
  final DeviceMemory memory;

  private final Program program;
  private final Loader loader;
  private final Executor executor;
  private final Set<KernelCall> seen = new HashSet<>();

  /**
   * The calls that would do again just what a launch did. Since that one, no store that steers has
   * been made, and none that it has not checked its own loads against.
   */
  private final Map<KernelCall, Integer> repeatable = new HashMap<>();

  ProgramExecution(Program program, Loader loader, Executor executor, ExecutionLimits limits) {
    this.program = program;
    this.loader = loader;
    this.executor = executor;
    memory = new DeviceMemory(loader.placements(), limits.heldBytes());
  }

  @Override
  public void run(int launch, LaunchSink sink) {
    MachineKernel kernel = program.kernels().get(launch);
    KernelCall call = program.variant().launches().get(launch);
    if (repeatable.containsKey(call) && sink.repeats(repeatable.get(call))) {
      return;
    }
    ConstantBanks banks = loader.banks(kernel, call, sink.sms());
    GlobalBuffer parameters = memory.at(loader.parameterBankAddress());
    for (int at = 0; parameters != null && at < banks.bytes(ConstantBanks.PARAMETERS); at++) {
      parameters.write(parameters.start + at, 0, 1, banks.read(ConstantBanks.PARAMETERS, at, 1));
    }
    executor.run(
        new Executor.Task(kernel, call, banks, launch, launch + 1 == program.kernels().size()),
        memory,
        sink);
    if (seen.add(call) || executor.steersOthers(kernel)) {
      repeatable.clear();
    } else {
      repeatable.put(call, launch);
    }
  }

  @Override
  public void close() {}
}
