package dev.warpsweep.capture.instrument;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.capture.FeatureKernels;
import dev.warpsweep.capture.program.Program;
import dev.warpsweep.compile.Binary;
import dev.warpsweep.compile.Cubin;
import dev.warpsweep.isa.cubin.CubinFile;
import dev.warpsweep.isa.cubin.CubinKernel;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.PtxModule;
import dev.warpsweep.trace.Resources;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class InstrumenterTest {
  @Test
  void everyFeatureAssemblesWithRegistersForTheLargestBlockAndKeepsItsSharedMemory() {
    Binary binary = FeatureKernels.variant("tiles", "default").binary();
    PtxModule module = binary.module();
    List<Kernel> kernels =
        module.entries().stream().map(entry -> Kernel.of(module, entry.name())).toList();
    Cubin rewritten =
        Cubin.assemble(
            Instrumenter.rewrite(kernels).ptx(), InstrumentedModule.options(module, "sm_90"));
    Map<String, CubinKernel> assembled = CubinFile.parse(rewritten.image(), "rewritten").kernels();
    assertThat(CubinFile.parse(binary.code().image(), "original").kernels().values())
        .hasSize(kernels.size())
        .allSatisfy(
            original -> {
              Resources resources =
                  Objects.requireNonNull(assembled.get(original.name())).resources();
              assertThat(resources.registers() * 1024).isLessThanOrEqualTo(65_536);
              assertThat(resources.staticSharedBytes())
                  .isEqualTo(original.resources().staticSharedBytes());
            });
  }

  @Test
  void aFaultThatTheGpuReportsIsNamedByLineThreadAndBuffer() {
    Program program = FeatureKernels.variant("faults", "kernel=overruns").program();
    Kernel kernel = Kernel.of(program.module().binary().module(), "overruns");
    List<Probe> probes = Instrumenter.rewrite(List.of(kernel)).probes();
    long address = 0x7f00_0000_0000L;
    DeviceBuffer out = new DeviceBuffer(program.buffers().get(1), 1, address, null);
    Regions regions = new Regions();
    regions.add(address, out.buffer().bytes(), out.buffer().base());
    int store = probes.indexOf(new Probe.Access(kernel.sites().get(1).instruction(), 0));
    LaunchContext launch =
        new LaunchContext(kernel, program.variant().launches().get(0), probes, List.of(out));
    assertThat(
            launch.describe(
                new Control.Fault(Control.OUT_OF_BOUNDS, store, address + 1280, 2, 10), regions))
        .hasMessage(
            "features.cu:93: thread (10,0,0) of block (2,0,0) writes 4 bytes out of bounds, at byte 1280 of 'out' (1280 bytes)");
  }
}
