package dev.warpsweep.capture.cpu;

import dev.warpsweep.trace.Dim3;
import dev.warpsweep.workload.KernelCall;
import java.util.regex.Pattern;

/** The values of special registers. Every block runs on SM 0, in a cluster of its own. */
final class SpecialRegisters {
  private static final Pattern KNOWN =
      Pattern.compile(
          "%((n?tid|n?ctaid|n?clusterid|cluster_n?ctaid)\\.[xyz]|laneid|n?warpid|n?smid|gridid"
              + "|lanemask_(eq|l[te]|g[te])|(dynamic|total)_smem_size|pm\\d(_64)?"
              + "|cluster_n?ctarank|is_explicit_cluster)");
  private static final int MAX_WARPS_PER_SM = 64;

  private SpecialRegisters() {}

  static boolean knows(String name) {
    return KNOWN.matcher(name).matches();
  }

  /** The axis of a register that holds the block's index, or -1 for any other. */
  static int blockAxis(String name) {
    return name.startsWith("%ctaid") || name.startsWith("%clusterid") ? axis(name) : -1;
  }

  /** The value for one thread of a register that is the same in every block. */
  static long value(String name, KernelCall call, long sharedBytes, int thread) {
    int lane = thread % Shape.LANES;
    return switch (name.split("\\.")[0]) {
      case "%tid" -> coordinate(thread, call.block(), axis(name));
      case "%ntid" -> extent(call.block(), axis(name));
      case "%nctaid", "%nclusterid" -> extent(call.grid(), axis(name));
      case "%laneid" -> lane;
      case "%warpid" -> thread / Shape.LANES;
      case "%nwarpid" -> MAX_WARPS_PER_SM;
      case "%lanemask_eq" -> 1L << lane;
      case "%lanemask_lt" -> (1L << lane) - 1;
      case "%lanemask_le" -> (2L << lane) - 1;
      case "%lanemask_gt" -> -2L << lane;
      case "%lanemask_ge" -> -1L << lane;
      case "%dynamic_smem_size" -> call.sharedBytes();
      case "%total_smem_size" -> sharedBytes;
      case "%nsmid", "%gridid", "%cluster_nctaid", "%cluster_nctarank" -> 1;
      default -> 0;
    };
  }

  static long coordinate(long linear, Dim3 extent, int axis) {
    return axis == 0
        ? linear % extent.x()
        : axis == 1 ? linear / extent.x() % extent.y() : linear / extent.x() / extent.y();
  }

  private static int extent(Dim3 extent, int axis) {
    return axis == 0 ? extent.x() : axis == 1 ? extent.y() : extent.z();
  }

  private static int axis(String name) {
    return name.charAt(name.length() - 1) - 'x';
  }
}
