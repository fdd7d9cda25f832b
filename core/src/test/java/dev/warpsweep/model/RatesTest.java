package dev.warpsweep.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Architectures;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One SM that runs nothing but one instruction reaches the rate that NVIDIA publishes for it. */
class RatesTest {
  private static final int WARPS = 16;
  private static final int INSTRUCTIONS = 200;

  /** From the difference between two lengths, which leaves out the cost of starting. */
  private static double instructionsPerCycle(String opcode, String gpuName) {
    Architecture gpu = Architectures.load(gpuName).with(Map.of("sm.fetch_cycles", "0"));
    long shorter = new Toy().grid(1, WARPS).compute(opcode, INSTRUCTIONS).run(gpu).cycles();
    long longer = new Toy().grid(1, WARPS).compute(opcode, 2 * INSTRUCTIONS).run(gpu).cycles();
    return (double) WARPS * INSTRUCTIONS / (longer - shorter);
  }

  @ParameterizedTest
  @CsvSource({
    "HFMA2, 64, v100 t4 rtx-3090 l40s b200 rtx-5090",
    "HFMA2, 128, a100-80gb h100",
    "HFMA2.BF16_V2, 64, a100-80gb rtx-3090 b200",
    "HFMA2.BF16_V2, 128, h100",
    "HADD2.F32, 64, t4 a100-80gb h100 rtx-5090",
    "FFMA2, 64, b200",
    "F2F.F64.F32, 2, t4 rtx-3090 l40s rtx-5090",
    "I2F.F64.U32, 2, rtx-4090",
    "F2F.F32.F64, 16, v100 a100-80gb h100 b200",
    "F2F.F16.F32, 16, t4",
    "IMAD, 64, h100 rtx-5090",
    "SHF.L.W.U32.HI, 64, h100 rtx-5090",
    "LOP3.LUT, 64, h100 rtx-5090",
    "ISETP.GE.AND, 64, h100",
    "ISETP.GE.AND, 128, rtx-5090",
    "IADD, 128, rtx-5090",
    "IADD.64, 64, rtx-5090"
  })
  void resultsPerCycleAreThoseOfTheThroughputTable(String opcode, double results, String gpus) {
    for (String gpu : gpus.split(" ")) {
      assertThat(32 * instructionsPerCycle(opcode, gpu))
          .as(gpu)
          .isCloseTo(results, withinPercentage(5));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "HMMA.1688.F32, 1024, 256, rtx-2080-ti rtx-3090 rtx-4090 rtx-5090",
    "HMMA.1688.F32, 1024, 512, t4 rtx-a6000 l40s",
    "HMMA.1688.F16, 1024, 512, t4 rtx-2080-ti rtx-3090 rtx-a6000 rtx-4090 rtx-5090",
    "HMMA.884.F32.F32.STEP0, 256, 512, v100",
    "HMMA.884.F16.F16.STEP0, 512, 512, v100",
    "HMMA.16816.F32.BF16, 2048, 256, rtx-3090",
    "HMMA.1688.F32.TF32, 1024, 128, rtx-3090",
    "HMMA.1688.F32.TF32, 1024, 512, a100-80gb",
    "HMMA.SP.16832.F32, 4096, 2048, a100-80gb",
    "IMMA.16832.S8.S8, 4096, 1024, rtx-3090 rtx-a6000 rtx-5090",
    "IMMA.16864.S4.S4, 8192, 4096, a100-80gb",
    "BMMA.168256.AND.POPC, 32768, 16384, a100-80gb",
    "QMMA.16832.F32.E4M3.E4M3, 4096, 512, rtx-4090 rtx-5090",
    "QMMA.16832.F32.E4M3.E4M3, 4096, 1024, l40s",
    "QMMA.16832.F16.E4M3.E5M2, 4096, 1024, rtx-4090 rtx-5090",
    "QMMA.SF.16832.F32.E4M3.E3M2.E8, 4096, 1024, rtx-5090",
    "OMMA.SF.16864.F32.E2M1.E2M1.E8, 8192, 2048, rtx-5090",
    "DMMA.884, 256, 64, a100-80gb b200",
    "DMMA.16x8x8, 1024, 128, h100"
  })
  void tensorCoresMultiplyAsFastAsTheWhitepapersSay(
      String opcode, int fmasEach, double fmasPerCycle, String gpus) {
    for (String gpu : gpus.split(" ")) {
      assertThat(fmasEach * instructionsPerCycle(opcode, gpu))
          .as(gpu)
          .isCloseTo(fmasPerCycle, withinPercentage(5));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "FFMA, 2",
    "HFMA2.MMA, 4",
    "FFMA2, 4",
    "FADD2, 2",
    "HADD2.F32, 0",
    "HMMA.16816.F32, 128",
    "OMMA.SF.16864.F32.E2M1.E2M1.E8, 512",
    "IMMA.16832.S8.S8, 0"
  })
  void flopsAreCountedForEachLane(String opcode, int flops) {
    Toy toy = new Toy().reading(1, 1).compute(opcode, 1);
    assertThat(toy.run(Architectures.load("rtx-5090")).flops()).isEqualTo(32L * flops);
  }

  @Test
  void aHalfMultiplyAddThatReadsNoRegisterOnlyLoadsAConstant() {
    Toy toy =
        new Toy().compute("HFMA2.MMA", 1).compute("HFMA2", 1).reading(1, 1).compute("FADD", 1);
    assertThat(toy.run().flops()).isEqualTo(32);
  }

  @Test
  void withoutRegisterReadsOnlyTheMmaFormIsTakenToLoadAConstant() {
    assertThat(new Toy().compute("HFMA2.MMA", 1).compute("HFMA2", 1).run().flops())
        .isEqualTo(32 * 4);
  }
}
