package dev.warpsweep.model.chip;

import com.carrotsearch.hppc.IntArrayList;
import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.model.common.Clock;
import dev.warpsweep.model.common.LaunchSetup;
import dev.warpsweep.model.common.Tally;
import dev.warpsweep.model.l1.Coalescer;
import dev.warpsweep.model.l1.CodeInL2;
import dev.warpsweep.model.l2.AddressMap;
import dev.warpsweep.model.l2.CrossbarPort;
import dev.warpsweep.model.l2.L2;
import dev.warpsweep.model.l2.L2Batch;
import dev.warpsweep.model.l2.L2Contents;
import dev.warpsweep.model.l2.SliceActivity;
import dev.warpsweep.model.program.StepProgram;
import dev.warpsweep.model.sm.Arbiter;
import dev.warpsweep.model.sm.BlockCosts;
import dev.warpsweep.model.sm.Dispatcher;
import dev.warpsweep.model.sm.GlobalSignals;
import dev.warpsweep.model.sm.Sm;
import dev.warpsweep.model.sm.SmActivity;
import dev.warpsweep.trace.BlockRun;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Phaser;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replays one launch. Time advances in epochs no longer than the quickest answer from L2, so within
 * one no SM depends on anything outside it. First every SM runs to the epoch's end; then every
 * column answers what was sent, in order of time. Either half can be spread over threads, and the
 * result is the same to the bit however it is.
 */
public final class Chip {
  /** Requests reach L2 in order of these bins of an epoch, and within one by SM. */
  private static final int ARRIVAL_SHIFT = Clock.SHIFT + 4;

  private static final long LONGEST_EPOCH_TICKS = Clock.cycles(1024);

  private final Sm[] sms;
  private final L2 l2;
  private final Dispatcher dispatcher;
  private final GlobalSignals signals = new GlobalSignals();
  private final CodeInL2 code;
  private final ReplayThread[] threads;

  private final AddressMap map;
  private final L2Batch[] batches;
  private final int[] threadOfColumn;
  private final long epochTicks;
  private final int arrivalBins;
  private long start;
  private volatile @Nullable Throwable failure;

  public Chip(
      LaunchSetup setup,
      StepProgram program,
      Iterator<BlockRun> runs,
      L2Contents contents,
      BlockCosts costs,
      int mostThreads) {
    Architecture gpu = setup.gpu();
    map = new AddressMap(gpu);
    long quickest = Math.min(LONGEST_EPOCH_TICKS, setup.clock().cycles(Key.L2_LATENCY_CYCLES));
    if (setup.hasClusters()) {
      quickest = Math.min(quickest, setup.clock().cycles(Key.CLUSTER_LATENCY_CYCLES));
    }
    epochTicks = quickest / Arbiter.SLOT_TICKS * Arbiter.SLOT_TICKS;
    arrivalBins = (int) (epochTicks >> ARRIVAL_SHIFT) + 1;
    start = setup.startTick();
    // A small grid spreads over the GPCs, and the SMs that get no block would only cost memory.
    sms =
        new Sm
            [setup.hasClusters()
                ? gpu.sms()
                : (int) Math.min(gpu.sms(), setup.launch().grid().count())];

    threads =
        new ReplayThread
            [Math.max(1, Math.min(mostThreads, Math.min(sms.length / 4, map.columns())))];
    code = new CodeInL2(setup, program);
    Arrays.setAll(threads, index -> new ReplayThread(index, setup));
    for (ReplayThread thread : threads) {
      Coalescer coalescer = new Coalescer(gpu.requestBytes());
      for (int sm = thread.firstSm; sm < thread.endSm; sm++) {
        sms[sm] =
            new Sm(sm, setup, program, thread.tally, coalescer, signals, code, contents.forecast());
      }
    }
    threadOfColumn =
        IntStream.range(0, map.columns()).map(column -> column % threads.length).toArray();
    CrossbarPort[] ports = Arrays.stream(sms).map(Sm::port).toArray(CrossbarPort[]::new);
    l2 = new L2(setup, map, contents, ports, column -> threads[threadOfColumn[column]].tally);
    batches =
        Arrays.stream(threads)
            .map(thread -> new L2Batch(l2, contents, thread.tally))
            .toArray(L2Batch[]::new);
    dispatcher = new Dispatcher(setup, program, runs, sms, costs);
  }

  /**
   * Returns the tick at which the last block has ended and its last write is in L2.
   *
   * @param endedBlocks hears the count in each epoch
   */
  public long run(LongConsumer endedBlocks) {
    dispatcher.dispatch(start, start + epochTicks);
    Phaser barrier = new Phaser(threads.length);
    for (int index = 1; index < threads.length; index++) {
      ReplayThread thread = threads[index];
      long first = start;
      Thread helper =
          new Thread(() -> thread.runUntilTerminated(barrier, first), "warpsweep-replay-" + index);
      helper.setDaemon(true);
      helper.start();
    }
    try {
      for (boolean busy = true; busy && failure == null; start += epochTicks) {
        threads[0].runSms(start);
        meet(barrier);
        busy = !dispatcher.isDone() || anySmBusy();
        dispatcher.dispatch(start + epochTicks, start + 2 * epochTicks);
        signals.exchange(sms);
        code.exchange();
        busy &= !isDeadlocked();
        endedBlocks.accept(dispatcher.endedBlocks());
        threads[0].runColumns(start);
        meet(barrier);
        if (Thread.currentThread().isInterrupted()) {
          throw new CancellationException("the replay was interrupted");
        }
      }
    } finally {
      barrier.forceTermination();
    }
    if (failure != null) {
      throw failure instanceof RuntimeException known ? known : new IllegalStateException(failure);
    }
    return Arrays.stream(sms).mapToLong(Sm::endTick).max().orElse(0);
  }

  /** After the run: why it could not end, if it could not. */
  public Optional<String> deadlock() {
    // Warps at a barrier mostly wait for one that waits for a write, so that one is named.
    return Stream.of(false, true)
        .flatMap(atBarrier -> Arrays.stream(sms).flatMap(sm -> sm.firstBlocked(atBarrier).stream()))
        .findFirst()
        .map(warp -> "deadlocks in the replay: " + warp);
  }

  public List<Tally> tallies() {
    return Arrays.stream(threads).map(thread -> thread.tally).toList();
  }

  public List<SmActivity> smActivity() {
    return Arrays.stream(sms).map(Sm::activity).toList();
  }

  public List<SliceActivity> sliceActivity() {
    return l2.activity();
  }

  private boolean isDeadlocked() {
    return !dispatcher.isDone()
        && !dispatcher.canStartMore()
        && Arrays.stream(sms).allMatch(Sm::isBlocked);
  }

  private boolean anySmBusy() {
    return !Arrays.stream(sms).allMatch(Sm::isIdle);
  }

  /** False once the replay is over. */
  private boolean meet(Phaser barrier) {
    return threads.length == 1 || barrier.arriveAndAwaitAdvance() >= 0;
  }

  /** One thread's share: a run of SMs, and of n threads' columns every nth. */
  final class ReplayThread {
    final Tally tally;
    private final int index;
    private final int firstSm;
    private final int endSm;

    /** For each thread and bin of the epoch, the tickets of the requests sent. */
    private final IntArrayList[] sent;

    /** See {@link Sm#prefetchHost}: storing the sum keeps the reads. */
    long prefetchSum;

    ReplayThread(int index, LaunchSetup setup) {
      this.index = index;
      tally = new Tally(setup.sites(), setup.buffers(), setup.parts());
      firstSm = sms.length * index / threads.length;
      endSm = sms.length * (index + 1) / threads.length;
      sent =
          Stream.generate(IntArrayList::new)
              .limit((long) threads.length * arrivalBins)
              .toArray(IntArrayList[]::new);
    }

    private void runUntilTerminated(Phaser barrier, long first) {
      try {
        for (long from = first; !barrier.isTerminated(); from += epochTicks) {
          runSms(from);
          if (meet(barrier)) {
            runColumns(from);
            meet(barrier);
          }
        }
      } catch (RuntimeException | Error thrown) {
        failure = thrown;
        barrier.forceTermination();
      }
    }

    private void runSms(long from) {
      for (IntArrayList list : sent) {
        list.clear();
      }
      for (int number = firstSm; number < endSm; number++) {
        Sm sm = sms[number];
        if (sm.isIdle()) {
          continue;
        }
        prefetchSum += sm.prefetchHost(from, from + epochTicks);
        sm.run(from, from + epochTicks);
        send(number, sm.port(), from);
      }
    }

    /** Sends what leaves an SM within the epoch. */
    private void send(int sm, CrossbarPort port, long from) {
      while (port.sendsBefore(from + epochTicks)) {
        long request = port.send();
        int thread = threads.length == 1 ? 0 : threadOfColumn[map.columnOf(port.segment(request))];
        int bin = (int) (Clock.later(0, port.leavesAt(request) - from) >> ARRIVAL_SHIFT);
        sent[thread * arrivalBins + bin].add(L2Batch.ticket(sm, request));
      }
    }

    private void runColumns(long from) {
      L2Batch batch = batches[index];
      for (int bin = 0; bin < arrivalBins; bin++) {
        for (ReplayThread sender : threads) {
          batch.add(sender.sent[index * arrivalBins + bin], from + ((long) bin << ARRIVAL_SHIFT));
        }
      }
      batch.serve();
    }
  }
}
