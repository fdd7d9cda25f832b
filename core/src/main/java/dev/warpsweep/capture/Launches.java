package dev.warpsweep.capture;

import dev.warpsweep.Digests;
import dev.warpsweep.compile.MachineCode;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.workload.KernelCall;
import java.util.List;
import java.util.stream.Collectors;

/** Launches as a manifest describes them. */
public final class Launches {
  private Launches() {}

  public static Launch describe(
      Kernel kernel, KernelCall call, MachineCode code, List<Launch.Run> sample) {
    return new Launch(
        call.kernel(),
        call.grid(),
        call.block(),
        call.sharedBytes(),
        call.carveoutPct(),
        code.resourcesOf(kernel),
        kernel.layout().variables(call.sharedBytes()),
        sample);
  }

  /** The blocks that a trace holds of a launch. */
  public static List<BlockRange> ranges(Launch launch) {
    if (launch.sample().isEmpty()) {
      return List.of(new BlockRange(0, launch.grid().count()));
    }
    return launch.sample().stream()
        .map(
            run ->
                new BlockRange(
                    run.firstBlock(), run.firstBlock() + run.warmUpBlocks() + run.countedBlocks()))
        .toList();
  }

  /** A digest of the kernels' instructions, which neither comments nor file names change. */
  public static String hashOf(List<Kernel> kernels) {
    return Digests.of(
        kernels.stream()
            .distinct()
            .flatMap(kernel -> kernel.functions().stream())
            .flatMap(function -> function.instructions().stream())
            .map(PtxInstruction::toString)
            .collect(Collectors.joining("\n")));
  }
}
