package dev.warpsweep.model;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.isa.sass.Pipe;
import dev.warpsweep.model.estimate.SampleScaling;
import dev.warpsweep.model.l2.SliceActivity;
import dev.warpsweep.model.sm.SmActivity;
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

  Utilisation(Chip chip, Architecture gpu, SampleScaling sample, double ticks) {
    this.ticks = ticks;
    double sms = gpu.sms();
    List<SmActivity> all = chip.smActivity();
    List<SliceActivity> slices = chip.sliceActivity();
    addUnit(Bottleneck.BLOCK_LAUNCH, (double) chip.dispatcherBusyTicks());
    for (Pipe pipe : Pipe.values()) {
      addUnit(Bottleneck.of(pipe), sample.pipeTicks(pipe) / sms / gpu.whole(Key.SM_SCHEDULERS));
    }
    double array = sum(all, SmActivity::arrayTicks) / sms;
    double shared = sum(all, SmActivity::sharedTicks) / sms;
    // They are one unit, which is named after whichever use takes more of it.
    addUnit(Bottleneck.SHARED, 2 * shared > array ? array : shared);
    addUnit(Bottleneck.L1, 2 * shared > array ? array - shared : array);
    addUnit(Bottleneck.TEXTURE, sum(all, SmActivity::textureTicks) / sms);
    addUnit(Bottleneck.CONSTANT, sum(all, SmActivity::constantLookupTicks) / sms);
    addUnit(Bottleneck.CONSTANT, sum(all, SmActivity::constantFillTicks) / sms);
    addUnit(Bottleneck.CROSSBAR, sum(all, SmActivity::crossbarTicks) / sms);
    addUnit(Bottleneck.L2, sum(slices, SliceActivity::ingressTicks) / slices.size());
    addUnit(Bottleneck.L2, sum(slices, SliceActivity::egressTicks) / slices.size());
    addUnit(Bottleneck.L2, sum(slices, SliceActivity::tagTicks) / slices.size());
    addUnit(Bottleneck.L2, sum(slices, SliceActivity::fabricTicks) / slices.size());
    // Atomics queue at the few slices that hold their addresses, so the busiest one counts.
    slices.forEach(slice -> addUnit(Bottleneck.ATOMICS, (double) slice.atomicTicks()));
    addUnit(Bottleneck.DRAM, sum(slices, SliceActivity::dramTicks) / slices.size());
    addUnit(Bottleneck.HOST_BUS, sum(slices, SliceActivity::hostBusTicks) / slices.size());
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

  private void addUnit(Bottleneck unit, double busyTicks) {
    busyPct.merge(unit, Math.min(100, 100 * busyTicks / ticks), Math::max);
  }

  private static <T> double sum(List<T> units, ToLongFunction<T> busy) {
    return (double) units.stream().mapToLong(busy).sum();
  }
}
