package dev.warpsweep.capture.instrument;

import dev.warpsweep.capture.program.KernelFault;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.MemorySite;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.workload.KernelCall;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One launch on the GPU, with all that is needed to make sense of its log. */
record LaunchContext(
    Kernel kernel, KernelCall call, List<Probe> probes, List<DeviceBuffer> buffers) {
  /** Null for a probe that is no access of this kernel. */
  @Nullable MemorySite siteOf(Probe probe) {
    return probe instanceof Probe.Access access
            && kernel.blockAt(access.instruction().line()) != null
        ? kernel.sitesAt(access.instruction().line()).get(access.site())
        : null;
  }

  KernelFault describe(Control.Fault fault, Regions regions) {
    Probe probe = probes.get(fault.probe());

    String what;
    if (probe instanceof Probe.Stop stop) {
      what = stop.instruction().is("trap") ? "traps" : "fails an assertion";
    } else {

      MemorySite site = Objects.requireNonNull(siteOf(probe));
      List<Buffer> named = buffers.stream().map(DeviceBuffer::buffer).toList();
      String place = regions.place(fault.address(), named);
      what =
          fault.kind() == Control.MISALIGNED
              ? KernelFault.misaligned(site.access(), site.widthBytes(), place)
              : KernelFault.outOfBounds(site.access(), site.widthBytes(), place);
    }
    return new KernelFault(probe.source(), call, fault.block(), fault.thread(), what);
  }
}
