package dev.warpsweep.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Architectures;
import dev.warpsweep.model.program.InstructionCheck;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.MemoryTrace;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.store.StoredTrace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InstructionCheckTest {
  private static Trace executing(String opcode) {
    return new Toy().compute("FADD", 1).compute(opcode, 1).trace();
  }

  private static String status(Trace trace, String gpu) {
    LaunchResult result = Replay.run(trace, Architectures.load(gpu), ReplayOptions.DEFAULT).get(0);
    return result instanceof LaunchResult.Refused refused ? refused.reason() : "ok";
  }

  @ParameterizedTest
  @CsvSource({
    "HMMA.16816.F32.BF16, t4, a100-80gb",
    "HMMA.1688.F32.TF32, t4, a100-80gb",
    "HMMA.SP.16816.F32, t4, rtx-3090",
    "HFMA2.BF16_V2, v100, rtx-3090",
    "DMMA.884, t4, a100-80gb",
    "LDGSTS.E.BYPASS.128, t4, a100-80gb",
    "REDUX.SUM, t4, a100-80gb",
    "LDSM.16.M88.4, v100, t4",
    "IMMA.8816.S8.S8, v100, t4",
    "MUFU.TANH, v100, t4",
    "IMMA.8832.S4.S4, h100, rtx-4090",
    "BMMA.88128.AND.POPC, b200, h100",
    "F2FP.SATFINITE.E4M3.F32.PACK_AB_MERGE_C, rtx-3090, h100",
    "QMMA.16832.F32.E4M3.E4M3, rtx-3090, rtx-4090",
    "QMMA.16832.F32.E4M3.E4M3, h100, rtx-5090",
    "QMMA.16832.F32.E2M1.E2M1, rtx-4090, rtx-5090",
    "OMMA.SF.16864.F32.E2M1.E2M1.E8, b200, rtx-5090",
    "STSM.16.M88.4, rtx-4090, h100",
    "REDG.E.ADD.F32x4.FTZ.RN.STRONG.GPU, rtx-4090, h100",
    "HGMMA.64x128x16.F32, b200, h100",
    "UTMACMDFLUSH, rtx-4090, h100",
    "UCGABAR_ARV, a100-80gb, h100",
    "LDG.E.ENL2.256, h100, b200"
  })
  void aGpuThatLacksAnInstructionNamesIt(String opcode, String without, String with) {
    assertThat(status(executing(opcode), without)).contains(opcode, "lacks");
    assertThat(status(executing(opcode), with)).isEqualTo("ok");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ULDC.64",
        "LDCU.128",
        "VIADD",
        "VIMNMX3",
        "I2FP.F32.S32",
        "F2FP.F16.F32.PACK_AB",
        "HFMA2.MMA",
        "REDG.E.ADD.STRONG.GPU",
        "RED.E.ADD.STRONG.GPU",
        "HMMA.16816.F32",
        "FFMA2.F32x2",
        "UFADD",
        "XMAD"
      })
  void oneGenerationsSpellingOfCommonWorkRunsOnAnyOther(String opcode) {
    for (String gpu : List.of("v100", "t4", "rtx-5090")) {
      assertThat(status(executing(opcode), gpu)).isEqualTo("ok");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTMALDG.2D", "UBLKCP.S.G", "SYNCS.ARRIVE.TRANS64"})
  void anInstructionWithoutItsOperandsIsNamed(String opcode) {
    assertThat(status(executing(opcode), "h100")).contains(opcode, "does not hold the operands");
  }

  @ParameterizedTest
  @CsvSource({
    "ARRIVES.LDGSTSBAR.64, a100-80gb",
    "UGETNEXTWORKID, b200",
    "UTCHMMA, b200",
    "LDTM.x4, b200"
  })
  void anInstructionWithNoMechanismIsNamed(String opcode, String gpu) {
    assertThat(status(executing(opcode), gpu)).contains(opcode, "does not model");
  }

  @ParameterizedTest
  @ValueSource(strings = {"FNEW.X", "UNEW", "HMMA.F32", "HGMMA.F32"})
  void anInstructionThatTheTableLacksIsNamed(String opcode) {
    assertThat(status(executing(opcode), "h100")).contains(opcode, "does not know");
  }

  @Test
  void aSleepOfUnknownLengthIsNamed() {
    assertThat(status(executing("NANOSLEEP"), "h100")).contains("NANOSLEEP", "for how long");
  }

  @Test
  void codeThatNoWarpReachesIsNoObstacle() {
    Trace plain = executing("FMUL");
    Code code =
        new Code(
            List.of(
                plain.code(0).stretches().get(0), executing("FNEW").code(0).stretches().get(0)));
    List<Chunk> chunks = List.of(plain.chunks(0).next());
    assertThat(status(new MemoryTrace(plain.manifest(), List.of(code), List.of(chunks)), "t4"))
        .isEqualTo("ok");
  }

  @Test
  void theShippedTracesSuitEveryShippedGpu() throws IOException {
    List<Trace> traces;
    try (Stream<Path> files = Files.walk(Path.of("../traces/h100"))) {
      traces =
          files
              .filter(file -> file.endsWith("manifest.json"))
              .<Trace>map(file -> StoredTrace.open(file.getParent()))
              .toList();
    }
    assertThat(traces).isNotEmpty();
    for (String gpu : Architectures.names()) {
      Architecture architecture = Architectures.load(gpu);
      assertThat(traces)
          .allSatisfy(
              trace -> assertThat(InstructionCheck.obstacle(trace, 0, architecture)).isEmpty());
    }
  }
}
