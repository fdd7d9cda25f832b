package dev.warpsweep.model;

import com.carrotsearch.hppc.IntArrayList;
import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.model.common.Clock;
import dev.warpsweep.model.common.LaunchSetup;
import dev.warpsweep.model.common.Tally;
import dev.warpsweep.model.estimate.SampleScaling;
import dev.warpsweep.model.l1.Coalescer;
import dev.warpsweep.model.l2.AddressMap;
import dev.warpsweep.model.l2.CrossbarPort;
import dev.warpsweep.model.l2.L2;
import dev.warpsweep.model.l2.L2Batch;
import dev.warpsweep.model.l2.L2Contents;
import dev.warpsweep.model.l2.SliceActivity;
import dev.warpsweep.model.program.StepProgram;
import dev.warpsweep.model.sm.Arbiter;
import dev.warpsweep.model.sm.Dispatcher;
import dev.warpsweep.model.sm.Sm;
import dev.warpsweep.model.sm.SmActivity;
import dev.warpsweep.trace.Chunk;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replays one launch. Time advances in epochs no longer than the quickest answer from L2, so within
 * one no SM depends on anything outside it. First every SM runs to the epoch's end; then every
 * column answers what was sent, in order of time. Either half can be spread over threads, and the
 * result is the same to the bit however it is.
 */
final class Chip {
  /** Requests reach L2 in order of these slices of an epoch, and within one by SM. */
  private static final int ARRIVAL_SHIFT = Clock.SHIFT + 4;

  private static final long LONGEST_EPOCH_TICKS = Clock.cycles(1024);

  private final Sm[] sms;
  private final L2 l2;
  private final Dispatcher dispatcher;
  private final Crew[] crews;

  private final AddressMap map;
  private final L2Batch[] batches;
  private final int[] crewOfColumn;
  private final long epochTicks;
  private final int arrivalSlices;
  private long start;
  private volatile @Nullable Throwable failure;

  Chip(
      LaunchSetup setup,
      StepProgram program,
      Iterator<Chunk> chunks,
      L2Contents contents,
      SampleScaling sample,
      int threads) {
    Architecture gpu = setup.gpu();
    map = new AddressMap(gpu);
    long quickest = Math.min(LONGEST_EPOCH_TICKS, setup.clock().cycles(Key.L2_LATENCY_CYCLES));
    epochTicks = quickest / Arbiter.SLOT_TICKS * Arbiter.SLOT_TICKS;
    arrivalSlices = (int) (epochTicks >> ARRIVAL_SHIFT) + 1;
    start = setup.startTick();
    // A small grid spreads over the GPCs, and the SMs that get no block would only cost memory.
    sms = new Sm[(int) Math.min(gpu.sms(), setup.launch().grid().count())];

    crews = new Crew[Math.max(1, Math.min(threads, Math.min(sms.length / 4, map.columns)))];
    Arrays.setAll(crews, index -> new Crew(index, setup));
    for (Crew crew : crews) {
      Coalescer coalescer = new Coalescer(gpu.requestBytes());
      for (int sm = crew.firstSm; sm < crew.endSm; sm++) {
        sms[sm] = new Sm(sm, setup, program, crew.tally, coalescer);
      }
    }
    crewOfColumn = IntStream.range(0, map.columns).map(column -> column % crews.length).toArray();
    CrossbarPort[] ports = Arrays.stream(sms).map(Sm::port).toArray(CrossbarPort[]::new);
    l2 = new L2(setup, map, contents, ports, column -> crews[crewOfColumn[column]].tally);
    batches =
        Arrays.stream(crews)
            .map(crew -> new L2Batch(l2, contents, crew.tally))
            .toArray(L2Batch[]::new);
    dispatcher = new Dispatcher(setup, program, chunks, sms, sample);
  }

  /** Returns the tick at which the last block has ended and its last write is in L2. */
  long run() {
    dispatcher.dispatch(start, start + epochTicks);
    Phaser turns = new Phaser(crews.length);
    for (int index = 1; index < crews.length; index++) {
      Crew crew = crews[index];
      long first = start;
      Thread helper = new Thread(() -> crew.help(turns, first), "warpsweep-replay-" + index);
      helper.setDaemon(true);
      helper.start();
    }
    try {
      for (boolean busy = true; busy && failure == null; start += epochTicks) {
        crews[0].runSms(start);
        meet(turns);
        busy = !dispatcher.isDone() || anySmBusy();
        dispatcher.dispatch(start + epochTicks, start + 2 * epochTicks);
        crews[0].runColumns(start);
        meet(turns);
        if (Thread.currentThread().isInterrupted()) {
          throw new CancellationException("the replay was interrupted");
        }
      }
    } finally {
      turns.forceTermination();
    }
    if (failure != null) {
      throw failure instanceof RuntimeException known ? known : new IllegalStateException(failure);
    }
    return Arrays.stream(sms).mapToLong(Sm::endTick).max().orElse(0);
  }

  List<Tally> tallies() {
    return Arrays.stream(crews).map(crew -> crew.tally).toList();
  }

  List<SmActivity> smActivity() {
    return Arrays.stream(sms).map(Sm::activity).toList();
  }

  List<SliceActivity> sliceActivity() {
    return l2.activity();
  }

  long dispatcherBusyTicks() {
    return dispatcher.busyTicks();
  }

  private boolean anySmBusy() {
    return !Arrays.stream(sms).allMatch(Sm::isIdle);
  }

  /** False once the replay is over. */
  private boolean meet(Phaser turns) {
    return crews.length == 1 || turns.arriveAndAwaitAdvance() >= 0;
  }

  /** One thread's share: a run of SMs, and every so-manieth column. */
  final class Crew {
    final Tally tally;
    private final int index;
    private final int firstSm;
    private final int endSm;

    /** For each crew and slice of the epoch, the tickets of the requests sent. */
    private final IntArrayList[] sent;

    /** A sum of what was read only to have the host fetch it, kept so that the reads are. */
    long fetched;

    Crew(int index, LaunchSetup setup) {
      this.index = index;
      tally = new Tally(setup.sites(), setup.buffers(), setup.parts());
      firstSm = sms.length * index / crews.length;
      endSm = sms.length * (index + 1) / crews.length;
      sent =
          Stream.generate(IntArrayList::new)
              .limit((long) crews.length * arrivalSlices)
              .toArray(IntArrayList[]::new);
    }

    private void help(Phaser turns, long first) {
      try {
        for (long from = first; !turns.isTerminated(); from += epochTicks) {
          runSms(from);
          if (meet(turns)) {
            runColumns(from);
            meet(turns);
          }
        }
      } catch (RuntimeException | Error thrown) {
        failure = thrown;
        turns.forceTermination();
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
        fetched += sm.fetch(from, from + epochTicks);
        sm.run(from, from + epochTicks);
        send(number, sm.port(), from);
      }
    }

    /** Sends what leaves an SM within the epoch. */
    private void send(int sm, CrossbarPort port, long from) {
      long request = port.sent;
      for (; request < port.added && port.leavesAt(request) < from + epochTicks; request++) {
        int crew = crews.length == 1 ? 0 : crewOfColumn[map.columnOf(port.segment(request))];
        int slice = (int) (Clock.later(0, port.leavesAt(request) - from) >> ARRIVAL_SHIFT);
        sent[crew * arrivalSlices + slice].add(L2Batch.ticket(sm, request));
      }
      port.sent = request;
    }

    private void runColumns(long from) {
      L2Batch batch = batches[index];
      for (int slice = 0; slice < arrivalSlices; slice++) {
        for (Crew sender : crews) {
          batch.add(
              sender.sent[index * arrivalSlices + slice], from + ((long) slice << ARRIVAL_SHIFT));
        }
      }
      batch.serve();
    }
  }
}
