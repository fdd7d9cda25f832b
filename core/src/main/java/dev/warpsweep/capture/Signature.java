package dev.warpsweep.capture;

import dev.warpsweep.BadInputException;
import dev.warpsweep.isa.ptx.PtxFunction;
import dev.warpsweep.isa.ptx.PtxType;
import dev.warpsweep.isa.ptx.PtxVariable;
import dev.warpsweep.workload.Argument;
import dev.warpsweep.workload.KernelCall;
import java.util.List;

/** Holds a launch against what its kernel declares. */
final class Signature {
  private Signature() {}

  static void check(PtxFunction entry, KernelCall call) {
    refuseWhatCaptureLacks(call);
    List<PtxVariable> parameters = entry.parameterVariables();
    if (call.arguments().size() != parameters.size()) {
      throw refusal(
          call, "args: found " + call.arguments().size() + ", expected " + parameters.size());
    }
    for (int i = 0; i < parameters.size(); i++) {
      checkArgument(call, call.arguments().get(i), parameters.get(i));
    }
    List<Long> most = entry.directives().get("maxntid");
    if (most != null && call.block().count() > threads(most)) {
      throw refusal(
          call,
          "block: found "
              + call.block()
              + ", expected at most "
              + threads(most)
              + " threads (its launch bounds)");
    }
    List<Long> required = entry.directives().get("reqntid");
    if (required != null && call.block().count() != threads(required)) {
      throw refusal(
          call,
          "block: found "
              + call.block()
              + ", expected "
              + threads(required)
              + " threads (its .reqntid)");
    }
  }

  private static void refuseWhatCaptureLacks(KernelCall call) {
    if (call.cooperative()) {
      throw refusal(call, "cooperative: a cooperative launch cannot be captured");
    } else if (call.cluster().count() > 1) {
      throw refusal(call, "cluster: a launch in clusters cannot be captured");
    } else if (call.tensorMaps().findAny().isPresent()) {
      throw refusal(call, "tensor_map: a launch with a tensor map cannot be captured");
    }
  }

  private static void checkArgument(KernelCall call, Argument argument, PtxVariable parameter) {
    String found = "args: '" + argument.name() + "' ";
    if (argument.size() != parameter.bytes()) {
      throw refusal(
          call, found + "has " + argument.size() + " bytes, expected " + parameter.bytes());
    }
    // Newer compilers declare every parameter as plain bits, which say nothing either way.
    boolean wantsFloat = parameter.type() == PtxType.F32 || parameter.type() == PtxType.F64;
    boolean wantsWhole = parameter.type() == PtxType.U32 || parameter.type() == PtxType.U64;
    boolean isFloat =
        !argument.parts().isEmpty()
            && argument.parts().get(0) instanceof Argument.Scalar scalar
            && scalar.type().isFloat();
    if (isFloat ? wantsWhole : wantsFloat) {
      throw refusal(
          call,
          found
              + (isFloat
                  ? "is a float, expected an integer or a buffer"
                  : "is no float, expected one"));
    }
  }

  private static long threads(List<Long> extents) {
    return extents.stream().reduce(1L, (a, b) -> a * b);
  }

  private static BadInputException refusal(KernelCall call, String problem) {
    return new BadInputException(call.kernel() + ": " + problem);
  }
}
