package dev.warpsweep.isa.ptx;

import dev.warpsweep.BadInputException;
import dev.warpsweep.isa.MangledName;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The features of PTX that cannot be traced, each refused by its name. */
final class Unsupported {
  private static final String CLUSTERS = "thread block clusters";

  private Unsupported() {}

  static void check(PtxInstruction at) {
    String feature = featureOf(at);
    if (feature != null) {
      throw at.error("is not supported: warpsweep cannot trace " + feature);
    }
  }

  static void check(PtxFunction entry, String fileName) {
    if (entry.directives().containsKey("explicitcluster")
        || entry.directives().getOrDefault("reqnctapercluster", List.of()).stream()
            .anyMatch(extent -> extent > 1)) {
      throw new BadInputException(
          fileName
              + ": "
              + entry.sourceName()
              + " is not supported: warpsweep cannot trace "
              + CLUSTERS);
    }
  }

  /** Checks the use of a function that has no body in the module. */
  static void checkExternal(PtxInstruction at, String function) {
    if (Set.of(Call.PRINTF, Call.ASSERT, Call.FREE).contains(function)) {
      return;
    }
    String name = MangledName.of(function).toString();
    String reason =
        name.matches("(__)?cuda(CDP2)?(Launch|GetParameterBuffer).*")
            ? "warpsweep cannot trace device-side launches"
            : name.equals("malloc")
                ? "warpsweep cannot trace the device-side heap"
                : "the function is declared but not defined in this file";
    throw at.error("of " + name + " is not supported: " + reason);
  }

  private static @Nullable String featureOf(PtxInstruction at) {
    if (at.has("bulk") || at.has("tensormap") || at.is("tensormap")) {
      return "the tensor memory accelerator (TMA)";
    }
    if (at.has("shared::cluster") || (at.is("barrier") && at.has("cluster"))) {
      return CLUSTERS;
    }
    return switch (at.opcode()) {
      case "wgmma" -> "warpgroup matrix instructions (wgmma)";
      case "tcgen05" -> "tensor memory (tcgen05)";
      case "mapa", "getctarank", "clusterlaunchcontrol" -> CLUSTERS;
      case "mbarrier" -> "barriers in shared memory (mbarrier)";
      case "multimem" -> "memory of several GPUs (multimem)";
      case "alloca", "stacksave", "stackrestore" -> "stack frames of variable size (alloca)";
      default -> null;
    };
  }
}
