package dev.warpsweep.model;

import dev.warpsweep.model.Toy.Lanes;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.TensorMap;
import java.util.List;

/** Adds Hopper's asynchronous instructions to a {@link Toy}. Lane 0 executes them unless told. */
final class AsyncToy {
  static final long BARRIER = 1024;

  private AsyncToy() {}

  static Lanes one(long value) {
    return (warp, lane) -> lane == 0 ? value & 0xffffffffL : -1;
  }

  static Lanes at(long address) {
    return (warp, lane) -> lane == 0 ? address : -1;
  }

  static Toy init(Toy toy, long barrier, int arrivals) {
    return toy.async("SYNCS.EXCH.64", -1, 0, one(barrier), one(arrivals));
  }

  static Toy arrive(Toy toy, long barrier, int bytes) {
    return toy.async("SYNCS.ARRIVE.TRANS64", -1, 0, one(barrier), one(1), one(bytes));
  }

  static Toy await(Toy toy, long barrier, int parity) {
    return toy.async("SYNCS.PHASECHK.TRANS64.TRYWAIT", 0, 0, one(barrier), one(parity)).await();
  }

  static Toy load(Toy toy, Lanes from, long barrier, int multicastMask, int bytes) {
    return toy.bulk(
        "UBLKCP.S.G", Access.BULK_LOAD, from, one(0), one(barrier), one(multicastMask), one(bytes));
  }

  /** A matrix of bytes whose rows are 4096 apart. */
  static TensorMap matrix(long columns, int boxColumns, int boxRows, int promotionBytes) {
    return new TensorMap(
        Toy.DATA,
        List.of(columns, 64L),
        List.of(1L, 4096L),
        List.of(boxColumns, boxRows),
        List.of(1, 1),
        0,
        promotionBytes,
        List.of(),
        List.of());
  }

  static Toy box(Toy toy, String opcode, Access access, TensorMap map, int x, int y) {
    return toy.bulk(
        opcode,
        access,
        at(map.base()),
        one(0),
        one(BARRIER),
        one(0),
        (warp, lane) -> map.words()[lane],
        one(x),
        one(y));
  }

  static Toy inClusters(Toy toy, int blocks) {
    return toy.launch(launch -> launch.withCluster(new Dim3(blocks, 1, 1)));
  }

  static Toy clusterSync(Toy toy) {
    return toy.async("UCGABAR_ARV", -1, 0).async("UCGABAR_WAIT", -1, 0, one(0));
  }

  static String status(Toy toy, String... settings) {
    LaunchResult result = Replay.run(toy.trace(), Toy.h100(settings), ReplayOptions.DEFAULT).get(0);
    return result instanceof LaunchResult.Refused refused ? refused.reason() : "ok";
  }
}
