package dev.warpsweep.model;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.model.common.Clock;
import dev.warpsweep.model.common.LaunchSetup;
import dev.warpsweep.model.common.ReplayListener;
import dev.warpsweep.model.estimate.SampleScaling;
import dev.warpsweep.model.host.HostMemory;
import dev.warpsweep.model.l2.L2Contents;
import dev.warpsweep.model.program.InstructionCheck;
import dev.warpsweep.model.program.StepProgram;
import dev.warpsweep.model.sm.Arbiter;
import dev.warpsweep.model.sm.SmActivity;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.BufferIndex;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Replays a trace on a GPU. L2 keeps its contents from launch to launch unless it is flushed; L1
 * never does.
 */
public final class Replay {
  /** Raise this whenever a change alters any result, so that stored rows are not taken for new. */
  public static final String MODEL_VERSION = "4";

  private final Trace trace;
  private final Architecture gpu;
  private final ReplayOptions options;
  private final DoubleConsumer progress;
  private final BufferIndex buffers;
  private final HostMemory host;
  private @Nullable L2Contents contents;
  private int endedPasses;

  /** {@code progress} hears what share of the replay is done. */
  Replay(Trace trace, Architecture gpu, ReplayOptions options, DoubleConsumer progress) {
    this.progress = progress;
    this.trace = trace;
    this.gpu = gpu;
    this.options = options;
    buffers = new BufferIndex(trace.manifest().buffers());
    host = new HostMemory(gpu, trace.manifest(), buffers);
  }

  /** One result for each launch, which depends on the trace and the architecture alone. */
  public static List<LaunchResult> run(Trace trace, Architecture gpu, ReplayOptions options) {
    return new Replay(trace, gpu, options, share -> {}).run();
  }

  List<LaunchResult> run() {
    if (options.caches() == CacheState.WARM) {
      launches(null);
      endedPasses++;
    }
    return launches(options.listener());
  }

  /** After the run: every line that it brought into L2, or null if L2 may have lost any. */
  L2Contents.@Nullable Lines allLinesTouched() {
    boolean flushedBetween =
        options.caches() == CacheState.FLUSHED && trace.manifest().launches().size() > 1;
    return contents == null || flushedBetween ? null : contents.allLinesTouched(gpu);
  }

  private Optional<String> memoryShortfall() {
    double neededGib =
        trace.manifest().buffers().stream()
                .filter(buffer -> buffer.memory() == Buffer.Memory.DEVICE)
                .mapToDouble(Buffer::bytes)
                .sum()
            / (1L << 30);
    int sizeGib = gpu.whole(Key.DRAM_SIZE_GIB);
    return neededGib <= sizeGib
        ? Optional.empty()
        : Optional.of(
            String.format(
                Locale.ROOT,
                "its buffers of %.2f GiB do not fit in the %d GiB of this GPU (dram.size_gib)",
                neededGib,
                sizeGib));
  }

  private List<LaunchResult> launches(@Nullable ReplayListener listener) {
    Optional<String> tooLarge = memoryShortfall();
    List<LaunchResult> results = new ArrayList<>();
    for (Launch launch : trace.manifest().launches()) {
      SampleScaling sample = new SampleScaling(launch);
      Optional<String> obstacle =
          Optional.of(launch.untraced())
              .filter(reason -> !reason.isEmpty())
              .or(() -> InstructionCheck.obstacle(trace, results.size(), gpu))
              .or(() -> tooLarge)
              .or(() -> Occupancies.obstacle(launch, gpu))
              .or(() -> Residency.obstacle(launch, gpu))
              .or(
                  () ->
                      sample.shortfall(
                          (long) gpu.sms() * Occupancies.of(launch, gpu).blocksPerSm()))
              .or(
                  () ->
                      sample.coldCache(
                          Launch.Run.bytesToWarm(gpu.l2Bytes(), trace.manifest().buffers())));
      results.add(
          obstacle.isPresent()
              ? new LaunchResult.Refused(obstacle.get())
              : launch(results.size(), sample, listener));
    }
    return results;
  }

  private void report(int launch, double shareOfLaunch) {
    double shareOfPass = (launch + Math.min(1, shareOfLaunch)) / trace.manifest().launches().size();
    progress.accept((endedPasses + shareOfPass) / (options.caches() == CacheState.WARM ? 2 : 1));
  }

  private L2Contents l2AtLaunch() {
    if (options.caches() == CacheState.FLUSHED) {
      contents = L2Contents.afterProfilersFlush(gpu);
    } else if (contents == null) {
      contents = new L2Contents(gpu);
    }
    return contents;
  }

  private LaunchResult launch(int number, SampleScaling sample, @Nullable ReplayListener listener) {
    Launch launch = trace.manifest().launches().get(number);
    Code code = trace.code(number);
    L2Contents l2 = l2AtLaunch();
    Clock clock = Clock.of(gpu, StepProgram.usesTensorCores(code));
    Occupancy occupancy = Occupancies.of(launch, gpu);
    LaunchSetup setup =
        new LaunchSetup(
            number,
            launch,
            code,
            buffers,
            clock,
            occupancy.blocksPerSm(),
            Occupancies.l1Sets(gpu, occupancy),
            sample.parts(),
            l2.startTick(),
            listener);
    int threads = options.listener() == null ? options.threads() : 1;
    Chip chip =
        new Chip(setup, new StepProgram(code, clock), trace.chunks(number), l2, sample, threads);
    double blocks = sample.fraction() * (double) launch.grid().count();
    long ticks =
        Math.max(0, chip.run(ended -> report(number, (double) ended / blocks)) - l2.startTick());
    long overheadTicks = clock.ns(Key.LAUNCH_KERNEL_NS);
    // The next launch starts at a whole slot of the warp schedulers.
    long slots = (ticks + overheadTicks) / Arbiter.SLOT_TICKS + 1;
    l2.endLaunch(slots * Arbiter.SLOT_TICKS, setup.parts() * setup.rowsPerPart());

    Optional<String> deadlock = chip.deadlock();
    if (deadlock.isPresent()) {
      return new LaunchResult.Refused(deadlock.get());
    }
    HostMemory.Migration migration =
        host.migrate(trace, number, (long) gpu.sms() * occupancy.blocksPerSm());
    Totals totals = new Totals(setup, chip.tallies(), sample, migration.sectorsBySite());
    double migrationNs = migration.ns() / sample.fraction();
    double runNs = clock.toNs(ticks + overheadTicks + sample.missingTicks(gpu.sms()));
    Utilisation busy =
        new Utilisation(chip, gpu, sample, (double) Math.max(1, ticks + overheadTicks));
    long activeTicks = chip.smActivity().stream().mapToLong(SmActivity::residentTicks).sum();
    long warpTicks = chip.smActivity().stream().mapToLong(SmActivity::warpTicks).sum();
    return new LaunchResult.Ran(
        Math.round(runNs + migrationNs),
        Math.round((runNs + migrationNs) * clock.cyclesPerNs()),
        host.transferNs(number),
        migrationNs > runNs
            ? Bottleneck.HOST_BUS
            : busy.bottleneck(clock.toNs((double) overheadTicks) / runNs),
        busy.busyPct(),
        sample.fraction(),
        occupancy,
        Math.min(100, 100.0 * warpTicks / Math.max(1, activeTicks) / gpu.whole(Key.SM_MAX_WARPS)),
        sample.instructions(),
        sample.flops(),
        totals.sites().stream().reduce(Counters.zero(), Counters::plus),
        totals.sites(),
        totals.buffers());
  }
}
