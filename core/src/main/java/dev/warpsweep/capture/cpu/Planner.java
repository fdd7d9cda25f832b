package dev.warpsweep.capture.cpu;

import dev.warpsweep.capture.instrument.PtxProgram;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.workload.Argument;
import dev.warpsweep.workload.KernelCall;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Decides how much of each launch must be executed, from the last launch back to the first. */
final class Planner {
  /**
   * What to execute of a launch.
   *
   * @param steersLater whether it writes a buffer that is wanted once it is over
   */
  record Plan(Decoder.Code code, Slice slice, boolean steersLater) {}

  /** Launches that agree in this have the same pointers. */
  private record Binding(Kernel kernel, List<List<Argument.Part>> references) {}

  private Planner() {}

  /** Gives the same object for launches that have the same plan. */
  static List<Plan> plan(PtxProgram program, BitSet wantedAtEnd, Shapes shapes) {
    Map<Kernel, Decoder.Code> codes = new HashMap<>();
    Map<Binding, Provenance> byBinding = new LinkedHashMap<>();
    List<Provenance> provenances = new ArrayList<>();
    for (int launch = 0; launch < program.kernels().size(); launch++) {
      KernelCall call = program.variant().launches().get(launch);
      Decoder.Code code =
          codes.computeIfAbsent(
              program.kernels().get(launch), kernel -> Decoder.decode(program, kernel, shapes));
      provenances.add(
          byBinding.computeIfAbsent(
              bindingOf(code.kernel(), call), unused -> new Provenance(program, code, call)));
    }
    BitSet inMemory = Symbols.pointedTo(program);
    for (int known = -1; known != inMemory.cardinality(); ) {
      known = inMemory.cardinality();
      byBinding.values().forEach(provenance -> provenance.spread(inMemory));
    }
    Map<List<Object>, Plan> known = new HashMap<>();
    Plan[] plans = new Plan[provenances.size()];
    BitSet wanted = (BitSet) wantedAtEnd.clone();
    for (int launch = plans.length - 1; launch >= 0; launch--) {
      Decoder.Code code = Objects.requireNonNull(codes.get(program.kernels().get(launch)));
      Provenance provenance = provenances.get(launch);
      plans[launch] =
          known.computeIfAbsent(
              List.of(provenance, wanted.clone()),
              unused -> {
                Slice slice = Slice.of(code, provenance, wanted);
                return new Plan(code, slice, slice.written().intersects(wanted));
              });
      wanted.or(plans[launch].slice.read());
      wanted.clear(0, Targets.FIRST_BUFFER);
    }
    return List.of(plans);
  }

  private static Binding bindingOf(Kernel kernel, KernelCall call) {
    return new Binding(
        kernel,
        call.arguments().stream()
            .map(
                argument ->
                    argument.parts().stream().filter(Argument.Reference.class::isInstance).toList())
            .toList());
  }
}
