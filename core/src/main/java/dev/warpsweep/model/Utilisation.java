package dev.warpsweep.model;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** How busy each unit was over a replay, and which of them held the launch back. */
final class Utilisation {
  /** Below this share, no unit explains the time: warps were waiting. */
  private static final double LIMITING_PCT = 60;

  private final Map<Bottleneck, Double> busyPct = new EnumMap<>(Bottleneck.class);
  private final double ticks;

  Utilisation(Chip chip, Architecture gpu, Sample sample, double ticks) {
    this.ticks = ticks;
    double sms = gpu.sms();
    List<Sm> all = List.of(chip.sms);
    List<Slice> slices = List.of(chip.l2.slices);
    note(Bottleneck.BLOCK_LAUNCH, (double) chip.dispatcher.busyTicks);
    for (Pipe pipe : Pipe.values()) {
      note(pipe.unit, sample.pipeTicks[pipe.ordinal()] / sms / gpu.whole(Key.SM_SCHEDULERS));
    }
    double array = sum(all, sm -> sm.memory.array.busy) / sms;
    double shared = sum(all, sm -> sm.memory.sharedTicks) / sms;
    // They are one unit, which is named after whichever use takes more of it.
    note(Bottleneck.SHARED, 2 * shared > array ? array : shared);
    note(Bottleneck.L1, 2 * shared > array ? array - shared : array);
    note(Bottleneck.TEXTURE, sum(all, sm -> sm.memory.filter.busy) / sms);
    note(Bottleneck.CONSTANT, sum(all, sm -> sm.memory.constants.lookup.busy) / sms);
    note(Bottleneck.CONSTANT, sum(all, sm -> sm.memory.constants.fill.busy) / sms);
    note(Bottleneck.CROSSBAR, sum(all, sm -> Math.max(sm.port.in.busy, sm.port.out.busy)) / sms);
    note(Bottleneck.L2, sum(slices, slice -> slice.ingress.busy) / slices.size());
    note(Bottleneck.L2, sum(slices, slice -> slice.egress.busy) / slices.size());
    note(Bottleneck.L2, sum(slices, slice -> slice.tags.busy) / slices.size());
    note(Bottleneck.L2, sum(slices, slice -> slice.fabric.busy) / slices.size());
    // Atomics queue at the few slices that hold their addresses, so the busiest one counts.
    slices.forEach(slice -> note(Bottleneck.ATOMICS, (double) slice.atomics.busy));
    note(Bottleneck.DRAM, sum(slices, slice -> slice.dram.busyTicks()) / slices.size());
    note(Bottleneck.HOST_BUS, sum(slices, slice -> slice.hostBus.busy) / slices.size());
  }

  Map<Bottleneck, Double> busyPct() {
    return busyPct;
  }

  /** {@code overheadShare} is the part of the launch's time that any launch takes. */
  Bottleneck bottleneck(double overheadShare) {
    if (overheadShare > 0.5) {
      return Bottleneck.KERNEL_LAUNCH;
    }
    Map.Entry<Bottleneck, Double> busiest =
        Collections.max(busyPct.entrySet(), Map.Entry.comparingByValue());
    return busiest.getValue() >= LIMITING_PCT * (1 - overheadShare)
        ? busiest.getKey()
        : Bottleneck.LATENCY;
  }

  private void note(Bottleneck unit, double busyTicks) {
    busyPct.merge(unit, Math.min(100, 100 * busyTicks / ticks), Math::max);
  }

  private static <T> double sum(List<T> units, ToLongFunction<T> busy) {
    return (double) units.stream().mapToLong(busy).sum();
  }
}
