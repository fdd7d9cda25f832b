package dev.warpsweep.calibrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpsweep.Needs;
import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Architectures;
import dev.warpsweep.arch.Key;
import dev.warpsweep.compile.Cubin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchitectureFileTest {
  @TempDir Path folder;

  @Test
  void whatIsMeasuredOverridesTheKinAndTheRestIsInherited() throws IOException {
    Architecture kin = Architectures.load("h100");
    ArchitectureFile file = new ArchitectureFile("Some GPU", kin);
    file.set(Key.SM_COUNT, 100, "test");
    file.set(Key.L2_LATENCY_CYCLES, 251.2345, "test");
    file.setL2Bytes(2 * kin.l2Bytes());
    file.setLargestCarveout(100);

    Architecture read =
        Architectures.load(Files.writeString(folder.resolve("new.yaml"), file.text()).toString());

    assertThat(read.checked()).isEqualTo(Architecture.Checked.CALIBRATED);
    assertThat(read.flaw()).isEmpty();
    assertThat(read.values())
        .containsEntry("sm.count", 100L)
        .containsEntry("l2.latency_cycles", 251.2)
        .containsEntry("l2.slices", 2L * kin.whole(Key.L2_SLICES))
        .containsEntry("shared.carveouts_kib", "0 8 16 32 64 100")
        .containsEntry("l1.size_kib", 128L)
        .containsEntry("l2.ways", (long) kin.whole(Key.L2_WAYS));
  }

  @Test
  void aMeasurementThatNoGpuCouldGiveIsRefused() {
    ArchitectureFile file = new ArchitectureFile("Some GPU", Architectures.load("h100"));

    assertThatThrownBy(() -> file.set(Key.DRAM_LATENCY_NS, -3, "test"))
        .hasMessageContainingAll("dram.latency_ns", "busy");
  }

  @Test
  void theKinIsNearestInGenerationThenInSize() {
    List<Architecture> known =
        Stream.of("t4", "rtx-3090", "rtx-a4000", "h100", "h200").map(Architectures::load).toList();

    assertThat(Calibration.nearest(known, 87, 16, 4 << 20).name()).isEqualTo("rtx-a4000");
    assertThat(Calibration.nearest(known, 90, 132, 60 << 20).name()).isEqualTo("h200");
  }

  @Test
  void eachPipeProbeRunsTheInstructionsThatItCounts() {
    Needs.cudaCompiler();
    String listing = Cubin.compile(Probes.source(), "sm_75").disassemble().listing();

    for (String opcode : List.of(" FFMA ", " DFMA ", " SHF.L.W", " MUFU.EX2 ")) {
      assertThat(listing.lines().filter(line -> line.contains(opcode))).as(opcode).hasSize(8 * 32);
    }
  }
}
