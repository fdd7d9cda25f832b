package dev.warpsweep.capture.record;

import dev.warpsweep.isa.MangledName;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Resources;
import dev.warpsweep.workload.KernelCall;
import java.util.List;

/**
 * A launch that a program is about to make.
 *
 * @param gpu tells the host's GPUs apart
 * @param cubin tells the process's cubins apart; 0 if the recorder does not know the kernel's
 * @param module the driver's handle
 * @param call with the kernel's mangled name, and without arguments
 * @param parameters their bytes, as they will lie in constant memory
 * @param part the NVTX ranges around it
 * @param obstacle why the recorder cannot let it be traced; else empty
 */
@SuppressWarnings("ArrayRecordComponent")
record HeldLaunch(
    long gpu,
    long cubin,
    long module,
    KernelCall call,
    byte[] parameters,
    String part,
    String obstacle) {
  static HeldLaunch read(Frame frame) {
    long gpu = frame.number();
    long cubin = frame.number();
    long module = frame.number();
    String name = frame.text();
    Dim3 grid = extents(frame, 0);
    Dim3 block = extents(frame, 0);
    int sharedBytes = count(frame);
    Dim3 cluster = extents(frame, 1);
    int carveoutPct = (int) Math.max(Launch.DRIVER_CHOOSES, Math.min(100, frame.number()));
    boolean cooperative = frame.number() != 0;
    KernelCall call =
        new KernelCall(
            name, grid, block, sharedBytes, carveoutPct, List.of(), cluster, cooperative);
    return new HeldLaunch(gpu, cubin, module, call, frame.bytes(), frame.text(), frame.text());
  }

  /** The call under the name that the kernel has in its source. */
  KernelCall readableCall() {
    return new KernelCall(
        MangledName.of(call.kernel()).toString(),
        call.grid(),
        call.block(),
        call.sharedBytes(),
        call.carveoutPct(),
        List.of(),
        call.cluster(),
        call.cooperative());
  }

  /** What a manifest says of it if nothing is known of its code. */
  Launch untraced(String reason) {
    return new Launch(
            readableCall().kernel(),
            call.grid(),
            call.block(),
            call.sharedBytes(),
            call.carveoutPct(),
            new Resources(0, 0, 0, 0),
            List.of(),
            List.of())
        .untracedBecause(reason);
  }

  private static Dim3 extents(Frame frame, int least) {
    return new Dim3(
        Math.max(least, count(frame)),
        Math.max(least, count(frame)),
        Math.max(least, count(frame)));
  }

  /** A count that no driver takes becomes 0. */
  private static int count(Frame frame) {
    return Math.max(0, (int) frame.number());
  }
}
