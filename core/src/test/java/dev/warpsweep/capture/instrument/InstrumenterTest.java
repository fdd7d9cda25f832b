package dev.warpsweep.capture.instrument;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.capture.Capture;
import dev.warpsweep.capture.Compiled;
import dev.warpsweep.capture.FeatureKernels;
import dev.warpsweep.capture.RequestDigest;
import dev.warpsweep.capture.Sampling;
import dev.warpsweep.capture.cpu.CpuBackend;
import dev.warpsweep.capture.cpu.CpuExecution;
import dev.warpsweep.capture.instrument.lower.Lowering;
import dev.warpsweep.compile.Cubin;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.PtxModule;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.MemoryTrace;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.store.StoredTrace;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InstrumenterTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {"recursion", "indirect", "talks", "leaves_early", "copies_ahead", "in_groups"})
  void aRewrittenKernelComputesTheSameAndLogsWhatTheCpuBackEndRecords(String kernel) {
    Compiled.Ready ready = FeatureKernels.variant("control", "kernel=" + kernel);
    PtxProgram program = FeatureKernels.ptx(ready);
    EmulatedGpu gpu = new EmulatedGpu(program);

    CpuExecution plain = CpuBackend.computingOutputs().load(program);
    plain.run(0, new EmulatedGpu.Unrecorded());
    assertThat(gpu.fault()).isEmpty();
    assertThat(gpu.read(1)).isEqualTo(plain.read(1)).isNotEqualTo(ByteBuffer.allocate(320 * 4));

    Manifest manifest =
        Capture.run(ready, new LoweredBackend(new CpuBackend()), Sampling.EXACT, folder).manifest();
    Lowering lowering = Lowering.of(program.kernels().get(0), ready.binary().code().listing());
    Trace logged =
        new MemoryTrace(manifest, List.of(lowering.code()), List.of(gpu.decode(lowering)));
    assertThat(RequestDigest.of(logged)).isEqualTo(RequestDigest.of(StoredTrace.open(folder)));
  }

  @Test
  void aWarpWithTooLittleRoomKeepsToItAndSaysHowMuchItNeeds() {
    PtxProgram program =
        FeatureKernels.ptx(FeatureKernels.variant("control", "kernel=leaves_early"));
    EmulatedGpu cramped = new EmulatedGpu(program, 7);

    int[] needed = cramped.usedWords();
    assertThat(needed).isEqualTo(new EmulatedGpu(program).usedWords());
    assertThat(needed[needed.length - 1]).isGreaterThan(7);
    assertThat(Arrays.stream(cramped.log()).skip(7L * needed.length)).containsOnly(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "overruns|93: thread (10,0,0) of block (2,0,0) writes 4 bytes out of bounds, at byte 1280 of 'out'",
        "misaligns|94: thread (5,0,0) of block (0,0,0) reads 4 bytes at a misaligned address, byte 2 of 'in'",
        "asserts|95: thread (1,0,0) of block (1,0,0) fails an assertion",
        "overruns_shared|100: thread (9,0,0) of block (0,0,0) reads 4 bytes out of bounds, at byte 400000 of shared"
      })
  void aFaultIsCaughtBeforeItHappensAndLocated(String kernel, String message) {
    EmulatedGpu gpu =
        new EmulatedGpu(FeatureKernels.ptx(FeatureKernels.variant("faults", "kernel=" + kernel)));

    assertThat(gpu.fault().orElseThrow()).hasMessageStartingWith("features.cu:" + message);
  }

  @Test
  void anEndlessLoopIsStopped() {
    EmulatedGpu gpu =
        new EmulatedGpu(FeatureKernels.ptx(FeatureKernels.variant("endless", "default")));

    assertThat(gpu.fault().orElseThrow())
        .hasMessageContainingAll("features.cu:10", "seems never to end");
  }

  @Test
  void everyFeatureAssemblesWithRegistersForTheLargestBlock() {
    PtxModule module = FeatureKernels.ptx(FeatureKernels.variant("tiles", "default")).module();
    List<Kernel> kernels =
        module.entries().stream().map(entry -> Kernel.of(module, entry.name())).toList();

    String report =
        Cubin.assemble(Instrumenter.rewrite(kernels).ptx(), TracedModule.options(module, "sm_90"))
            .report();

    assertThat(Pattern.compile("Used (\\d+) registers").matcher(report).results())
        .hasSize(kernels.size() + 1)
        .allMatch(used -> Integer.parseInt(used.group(1)) * 1024 <= 65_536);
  }
}
