package dev.warpsweep.model;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.isa.sass.Pipe;
import dev.warpsweep.model.common.LaunchSetup;
import dev.warpsweep.model.estimate.Estimate;
import dev.warpsweep.model.l2.SliceActivity;
import dev.warpsweep.model.sm.SmActivity;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** How busy each unit was over a replay, and which of them held the launch back. */
final class Utilisation {
  /** Below this share, no unit explains the time: warps were waiting. */
  private static final double LIMITING_PCT = 60;

  private final Map<Bottleneck, Double> busyPct = new EnumMap<>(Bottleneck.class);
  private final double ticks;

  private final Counters all;
  private final Counters timed;
  private final double blocksScale;

  /**
   * A unit's busy time in the replay is scaled by the counters of its work.
   *
   * @param all the counters of the launch, which takes {@code ticks}
   * @param timed those of the part of it that was replayed
   */
  Utilisation(LaunchSetup setup, Estimate estimate, Counters all, Counters timed, double ticks) {
    this.ticks = ticks;
    this.all = all;
    this.timed = timed;
    Architecture gpu = setup.gpu();
    double blocks = (double) setup.launch().grid().count();
    blocksScale = blocks / (double) estimate.timedBlocks();
    addUnit(Bottleneck.BLOCK_LAUNCH, blocks * (double) setup.clock().ns(Key.LAUNCH_BLOCK_NS));
    for (Pipe pipe : Pipe.values()) {
      addUnit(
          Bottleneck.of(pipe),
          estimate.pipeTicks()[pipe.ordinal()] / gpu.sms() / gpu.whole(Key.SM_SCHEDULERS));
    }
    addSmUnits(estimate.timed().smActivity(), gpu.sms());
    addSliceUnits(estimate.timed().sliceActivity(), estimate.timedShare());
  }

  private void addSmUnits(List<SmActivity> units, double sms) {
    double arrayScale = scale(Counter.L1_DATA_WAVEFRONTS, Counter.GLOBAL_TAG_REQUESTS);
    double array = arrayScale * sum(units, SmActivity::arrayTicks) / sms;
    double shared = arrayScale * sum(units, SmActivity::sharedTicks) / sms;
    // They are one unit, which is named after whichever use takes more of it.
    addUnit(Bottleneck.SHARED, 2 * shared > array ? array : shared);
    addUnit(Bottleneck.L1, 2 * shared > array ? array - shared : array);
    addUnit(
        Bottleneck.TEXTURE,
        scale(Counter.TEXTURE_REQUESTS) * sum(units, SmActivity::textureTicks) / sms);
    double constants = scale(Counter.CONSTANT_REQUESTS);
    addUnit(Bottleneck.CONSTANT, constants * sum(units, SmActivity::constantLookupTicks) / sms);
    addUnit(Bottleneck.CONSTANT, constants * sum(units, SmActivity::constantFillTicks) / sms);
    addUnit(Bottleneck.CROSSBAR, l2Scale() * sum(units, SmActivity::crossbarTicks) / sms);
    double copies =
        scale(Counter.TMA_LOAD_SECTORS, Counter.TMA_STORE_SECTORS, Counter.TMA_REDUCE_SECTORS);
    addUnit(Bottleneck.TMA, copies * sum(units, SmActivity::tmaTicks) / sms);
    // A launch with clusters is replayed whole.
    addUnit(Bottleneck.CLUSTER, sum(units, SmActivity::clusterTicks) / sms);
  }

  /** The slices of the replay together have a {@code share} of the GPU's speed. */
  private void addSliceUnits(List<SliceActivity> units, double share) {
    double slices = units.size() / share;
    addUnit(Bottleneck.L2, l2Scale() * sum(units, SliceActivity::ingressTicks) / slices);
    addUnit(Bottleneck.L2, l2Scale() * sum(units, SliceActivity::egressTicks) / slices);
    addUnit(Bottleneck.L2, l2Scale() * sum(units, SliceActivity::tagTicks) / slices);
    addUnit(Bottleneck.L2, l2Scale() * sum(units, SliceActivity::fabricTicks) / slices);
    // Atomics queue at the few slices that hold their addresses, so the busiest one counts.
    double atomics = scale(Counter.GLOBAL_ATOMIC_SECTORS) * share;
    units.forEach(slice -> addUnit(Bottleneck.ATOMICS, atomics * (double) slice.atomicTicks()));
    double dram = scale(Counter.DRAM_READ_SECTORS, Counter.DRAM_WRITE_SECTORS);
    addUnit(Bottleneck.DRAM, dram * sum(units, SliceActivity::dramTicks) / slices);
    addUnit(Bottleneck.HOST_BUS, l2Scale() * sum(units, SliceActivity::hostBusTicks) / slices);
  }

  private double l2Scale() {
    return scale(
        Counter.L1_FILL_SECTORS,
        Counter.L2_WRITE_SECTORS,
        Counter.GLOBAL_RED_SECTORS,
        Counter.TMA_REDUCE_SECTORS);
  }

  /** How much more the launch has of some counters than the replay. */
  private double scale(Counter... work) {
    long replayed = Stream.of(work).mapToLong(timed::get).sum();
    return replayed == 0
        ? blocksScale
        : (double) Stream.of(work).mapToLong(all::get).sum() / (double) replayed;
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
