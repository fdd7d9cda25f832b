package dev.warpsweep.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Architectures;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OccupancyTest {
  private static Launch launch(int threads, int registers, int sharedBytes) {
    return new Launch(
        "k",
        new Dim3(1, 1, 1),
        new Dim3(threads, 1, 1),
        sharedBytes,
        Launch.DRIVER_CHOOSES,
        new Resources(registers, 0, 0, 1),
        List.of(),
        List.of());
  }

  private static int blocks(String gpu, Launch launch) {
    return Occupancies.of(launch, Architectures.load(gpu)).blocksPerSm();
  }

  @Test
  void registersAreCountedForEachScheduler() {
    assertThat(blocks("a100-80gb", launch(224, 92, 0))).isEqualTo(2);
  }

  @Test
  void registersGoInUnitsOfEight() {
    assertThat(blocks("a100-80gb", launch(128, 41, 0)))
        .isEqualTo(10)
        .isEqualTo(blocks("a100-80gb", launch(128, 43, 0)));
    assertThat(blocks("a100-80gb", launch(128, 40, 0))).isEqualTo(12);
  }

  @Test
  void theReserveComesOffTheLargestBlockOnce() {
    Map.of("rtx-3090", 99, "a100-80gb", 163, "h100", 227)
        .forEach(
            (gpu, kib) -> {
              assertThat(blocks(gpu, launch(32, 16, kib << 10))).isEqualTo(1);
              assertThat(
                      Occupancies.obstacle(launch(32, 16, (kib << 10) + 1), Architectures.load(gpu))
                          .orElseThrow())
                  .endsWith("the limit is " + (kib << 10));
            });
  }

  @Test
  void eachLimitGivesItsOwnReason() {
    assertThat(Occupancies.obstacle(launch(1025, 16, 0), Toy.H100).orElseThrow())
        .contains("1025 threads");
    assertThat(Occupancies.obstacle(launch(1024, 65, 0), Toy.H100).orElseThrow())
        .contains("65 registers");
    assertThat(Occupancies.obstacle(launch(32, 16, 0), Toy.h100("l1.line_bytes=48")).orElseThrow())
        .contains("l1.line_bytes is 48");
  }

  @Test
  void theDriverCarvesOutRoomForAllTheBlocksThatFit() {
    assertThat(Occupancies.of(launch(1024, 18, 96 << 10), Toy.H100).carveoutBytes())
        .isEqualTo(196 << 10);
    assertThat(Occupancies.of(launch(1024, 18, 0), Toy.H100).carveoutBytes()).isEqualTo(8 << 10);
  }

  @Test
  void theBoundForSamplingHoldsOnEveryGpuAndOnOneThatAUserDescribes() {
    List<Architecture> gpus =
        new ArrayList<>(Architectures.names().stream().map(Architectures::load).toList());
    gpus.add(
        Toy.h100(
            "sm.max_blocks=64",
            "sm.registers=131072",
            "l1.size_kib=512",
            "shared.carveouts_kib=0 480"));
    SmCapacity roomiest = SmCapacity.mostOf(gpus);
    for (Launch launch :
        List.of(launch(32, 16, 0), launch(96, 200, 0), launch(256, 32, 100 << 10))) {
      int most =
          gpus.stream()
              .mapToInt(gpu -> Occupancies.of(launch, gpu).blocksPerSm())
              .max()
              .orElseThrow();
      assertThat(roomiest.mostBlocks(launch)).isBetween(most, most + 1);
    }
  }
}
