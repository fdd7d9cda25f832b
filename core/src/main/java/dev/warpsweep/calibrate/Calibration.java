package dev.warpsweep.calibrate;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_ECC_ENABLED;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Architectures;
import dev.warpsweep.arch.Key;
import dev.warpsweep.capture.instrument.Gpu;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Describes the GPU at hand: by what its driver says, by probes, and for the rest by its nearest
 * kin.
 */
public final class Calibration {
  private static final String DRIVER = "the driver";

  private final Gpu gpu;
  private final Architecture kin;
  private final ArchitectureFile file;

  private Calibration(Gpu gpu) {
    this.gpu = gpu;
    kin =
        nearest(
            Architectures.names().stream().map(Architectures::load).toList(),
            gpu.generation(),
            gpu.sms(),
            gpu.attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE));
    file = new ArchitectureFile(gpu.name(), kin);
  }

  /** Takes a few seconds, in which the GPU should have nothing else to do. */
  public static ArchitectureFile of(Gpu gpu) {
    Calibration calibration = new Calibration(gpu);
    calibration.askDriver();
    try (Probes probes = new Probes(gpu)) {
      calibration.measure(probes);
    }
    return calibration.file;
  }

  /** The GPU of the nearest generation, and among those the nearest in size. */
  static Architecture nearest(List<Architecture> known, int generation, int sms, long l2Bytes) {
    return Collections.min(
        known,
        Comparator.<Architecture>comparingInt(
                each -> Math.abs(each.whole(Key.SM_TARGET) - generation))
            .thenComparingInt(each -> Math.abs(each.sms() - sms))
            .thenComparingLong(each -> Math.abs(each.l2Bytes() - l2Bytes)));
  }

  private void askDriver() {
    file.set(Key.SM_TARGET, gpu.generation(), DRIVER);
    file.set(Key.SM_COUNT, gpu.sms(), DRIVER);
    file.set(Key.SM_MAX_WARPS, gpu.threadsPerSm() / 32.0, DRIVER);
    file.set(
        Key.SM_MAX_BLOCKS,
        gpu.attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR),
        DRIVER);
    file.set(
        Key.SM_REGISTERS,
        gpu.attribute(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR),
        DRIVER);
    file.set(
        Key.SHARED_RESERVED_BYTES,
        gpu.attribute(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK),
        DRIVER);
    file.setLargestCarveout(
        gpu.attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR) / 1024);
    file.setL2Bytes(gpu.attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE));
    file.set(Key.DRAM_GB_PER_S, peakGbPerS(), "the driver's memory clock and bus width");
    file.scale(Key.DRAM_ACTIVATES_PER_NS, peakGbPerS() / kin.dramBytesPerNs(), "bandwidth");
    file.set(
        Key.DRAM_ECC, String.valueOf(gpu.attribute(CU_DEVICE_ATTRIBUTE_ECC_ENABLED) != 0), DRIVER);
  }

  private void measure(Probes probes) {
    double clockMhz = probes.clockMhz();
    file.set(Key.SM_CLOCK_MHZ, clockMhz, "cycles against the GPU's timer");
    for (Key clock : List.of(Key.SM_TENSOR_CLOCK_MHZ, Key.L2_CLOCK_MHZ)) {
      file.scale(clock, clockMhz / kin.real(Key.SM_CLOCK_MHZ), "the SM clock");
    }
    Map.of(
            Key.SM_FP32_LANES,
            "fp32",
            Key.SM_INT_LANES,
            "int",
            Key.SM_FP64_LANES,
            "fp64",
            Key.SM_SPECIAL_LANES,
            "special")
        .forEach(
            (key, pipe) ->
                file.set(key, probes.lanes(pipe), "a full pipe, to the nearest power of two"));
    file.set(Key.LAUNCH_BLOCK_NS, probes.blockNs(), "empty blocks of one warp");

    String chain = "a chain of dependent loads";
    file.set(Key.SHARED_LATENCY_CYCLES, probes.sharedLatency(), chain);
    file.set(Key.TEXTURE_LATENCY_CYCLES, probes.textureLatency(), chain);
    file.set(Key.L1_LATENCY_CYCLES, probes.globalLatency(8 << 10, true), chain);
    long l2Bytes = gpu.attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
    double l2Cycles = probes.globalLatency(Math.max(512 << 10, l2Bytes / 16), true);
    file.set(Key.L2_LATENCY_CYCLES, l2Cycles, chain);
    // With two partitions, half the misses go through the far one.
    double farCycles = kin.whole(Key.L2_PARTITIONS) > 1 ? kin.real(Key.L2_FAR_CYCLES) / 2 : 0;
    double missCycles = probes.globalLatency(8 * l2Bytes, false) - l2Cycles - farCycles;
    file.set(Key.DRAM_LATENCY_NS, 1000 * missCycles / clockMhz, chain);
    double lostPct = 100 * (1 - probes.dramReadGbPerS() / peakGbPerS());
    file.set(
        Key.DRAM_REFRESH_PCT,
        Math.max(0, Math.min(50, lostPct)),
        "what a long read falls short of the peak");

    Probes.Copies copies = probes.copies();
    file.set(Key.HOST_PINNED_GB_PER_S, copies.pinned(), "copies of 64 MiB");
    file.set(Key.HOST_PINNED_BACK_GB_PER_S, copies.pinnedBack(), "copies of 64 MiB");
    file.set(Key.HOST_PAGEABLE_GB_PER_S, copies.pageable(), "copies of 64 MiB");
    file.set(Key.HOST_COPY_NS, copies.leastNs(), "copies of 4 bytes");
  }

  /** Two transfers a cycle of the memory clock, which the driver gives in kHz. */
  private double peakGbPerS() {
    return 2e-6
        * gpu.attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE)
        * gpu.attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH)
        / 8;
  }
}
