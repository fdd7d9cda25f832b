package dev.warpsweep.model;

import dev.warpsweep.cache.SectoredCache;
import dev.warpsweep.cache.Spread;
import dev.warpsweep.cache.Warmer;
import dev.warpsweep.model.ReplayListener.Level;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * L2 and what lies behind it, for one launch. Each column, a slice in each partition for the same
 * addresses, is used by one thread and affects no other.
 */
final class L2 {
  private static final int RECENT_READS = 128;
  // A recent read: its segment << 16 | GPC << 8 | sectors; then when it is answered << 8 | readers.
  private static final int RECENT_WORDS = 2;

  final AddressMap map;

  /** Column by column. */
  final Slice[] slices;

  private final Setup setup;
  private final L2Timing timing;
  private final SectoredCache[] caches;
  private final long[] recent;

  L2(Setup setup, AddressMap map, L2Contents contents, IntFunction<Tally> tallyOfColumn) {
    this.setup = setup;
    this.map = map;
    timing = new L2Timing(setup.clock(), map.columns);
    caches = contents.slices;
    recent = new long[map.columns * RECENT_READS * RECENT_WORDS];
    slices = new Slice[caches.length];
    Arrays.setAll(
        slices,
        at ->
            new Slice(at, setup, map, timing, contents, tallyOfColumn.apply(at / map.partitions)));
    for (int at = 0; at < slices.length; at++) {
      slices[at].twin = slices[at ^ map.partitions - 1];
      slices[at].fabric = slices[at & -map.partitions].fabric;
    }
  }

  /**
   * Answers a batch of requests in order. L2's tags are too large for the host's own caches, so all
   * that the batch will need of them is fetched first.
   */
  void serve(L2Request[] batch, int count, Port[] ports, Tally tally, Warmer warmer) {
    for (int at = 0; at < count; at++) {
      L2Request request = batch[at];
      request.segment = ports[request.sm].segment(request.index);
      request.line = map.lineOf(request.segment);
      request.home = map.homeOf(request.segment);
      request.partition = request.cluster & map.partitions - 1;
      int first = request.column * map.partitions;
      request.set = caches[first].setOf(request.line);
      for (int slice = first + Math.min(request.partition, request.home);
          slice <= first + Math.max(request.partition, request.home);
          slice++) {
        warmer.add(slice, caches[slice].headStart(request.set));
        warmer.add(slice, caches[slice].headEnd(request.set));
      }
    }
    warmer.fetch();
    for (int at = 0; at < count; at++) {
      L2Request request = batch[at];
      int near = request.column * map.partitions + request.partition;
      warmer.add(near, caches[near].likelyEntry(request.set, request.line));
      if (request.home != request.partition) {
        warmer.add(near ^ 1, caches[near ^ 1].likelyEntry(request.set, request.line));
      }
    }
    warmer.fetch();
    for (int at = 0; at < count; at++) {
      serve(batch[at], ports[batch[at].sm], tally);
    }
  }

  private void serve(L2Request request, Port port, Tally tally) {
    int index = request.index;
    long time = port.leavesAt(index);
    int kind = port.kind(index);
    int count = Integer.bitCount(port.sectors(index));
    request.row = port.row(index);
    long[] counts = tally.row(request.row);
    long key = request.segment << 16 | request.cluster << 8 | port.sectors(index);
    int slot = RECENT_WORDS * (request.column * RECENT_READS + Spread.below(key, RECENT_READS));
    if (kind == Port.READ) {
      counts[Tally.FILLS] += count;
      long answer = recent[slot + 1] >> 8;
      if (recent[slot] == key
          && (recent[slot + 1] & 0xff) < timing.mergedReads
          && time + timing.mergeCloses < answer) {
        recent[slot + 1]++;
        port.answer(index, Clock.later(answer, time + timing.hitLatency), Level.L2.ordinal());
        return;
      }
    }
    request.onHost = setup.buffers().isOnHost(map.addressOf(request.segment));
    request.level = Level.L2.ordinal();
    counts[Tally.L2_REQUESTS]++;
    counts[Tally.L2_SECTORS] += count;
    int shift = map.sectorShiftOf(request.segment);
    Slice near = slices[request.column * map.partitions + request.partition];
    long done = timing.hitLatency;
    if (kind == Port.READ) {
      long arrival = near.ingress.take(request.now, time, timing.cycleTicks);
      long ready = near.read(request, counts, port.sectors(index) << shift, arrival, Tally.L2_HITS);
      done += near.egress.take(request.now, ready, timing.returnTicks[count]);
      recent[slot] = key;
      recent[slot + 1] = done << 8 | 1;
    } else {
      // A write needs a header unless it covers its line; an atomic's travels with its operands.
      int packets = port.wholeSectors(index) == 15 || kind == Port.ATOMIC ? count : 1 + count;
      long arrival = near.ingress.take(request.now, time, packets * timing.packetTicks);
      done +=
          kind == Port.WRITE
              ? near.write(request, counts, port, shift, arrival)
              : near.atomic(request, counts, port.sectors(index) << shift, arrival);
    }
    port.answer(index, done, request.level);
    if (setup.listener() != null) {
      report(setup.listener(), request, port);
    }
  }

  private void report(ReplayListener listener, L2Request request, Port port) {
    listener.l2Request(
        setup.launchNumber(),
        (port.leavesAt(request.index) - setup.startTick()) >> Clock.SHIFT,
        request.sm,
        request.column * map.partitions + request.partition,
        request.row % setup.sites(),
        map.addressOf(request.segment),
        port.sectors(request.index),
        port.kind(request.index) != Port.READ,
        Level.values()[request.level]);
  }
}
