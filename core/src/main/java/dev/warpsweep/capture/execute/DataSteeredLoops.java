package dev.warpsweep.capture.execute;

import dev.warpsweep.capture.execute.operation.DataMove;
import dev.warpsweep.capture.execute.operation.DataMoves;
import dev.warpsweep.capture.execute.operation.MemoryRequest;
import dev.warpsweep.capture.execute.operation.MicroOp;
import dev.warpsweep.capture.execute.operation.Transfer;
import dev.warpsweep.capture.execute.slice.Loop;
import dev.warpsweep.capture.execute.slice.Stretch;
import dev.warpsweep.capture.execute.state.WarpState;
import dev.warpsweep.capture.program.LaunchSink;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Finds the loops in which loaded values steer addresses and nothing else, as in a grid-stride
 * gather or histogram. The trips of such a loop are known without its data. So where a sample will
 * do, some trips are executed and stand in for the rest, which repeat their addresses.
 */
final class DataSteeredLoops {
  private static final int LINE_BYTES = 128;

  // The requests of a warp, with addresses that data steers, that stand in for all its others.
  private static final int LEAST_REQUESTS = 8;
  private static final int MOST_REQUESTS = 1024;

  private final LaunchSink.StandIns allowed;
  private final long warps;

  /** For each loop's head, the requests whose addresses data steers; none if it is no such loop. */
  private final Map<Stretch, List<MemoryRequest>> steered = new HashMap<>();

  DataSteeredLoops(LaunchSink.StandIns allowed, long warps) {
    this.allowed = allowed;
    this.warps = warps;
  }

  /**
   * How many trips must stand in for a loop's others; 0 if none may. Those of all warps together
   * touch more lines than L2 holds, so that a repeat finds no more there than new addresses would.
   */
  int periodOf(Stretch head) {
    List<MemoryRequest> requests =
        allowed.isAllowed() ? steered.computeIfAbsent(head, DataSteeredLoops::find) : List.of();
    if (requests.isEmpty()) {
      return 0;
    }
    long lines = requests.stream().mapToLong(request -> request.lastGlobalLines(LINE_BYTES)).sum();
    int least = (LEAST_REQUESTS + requests.size() - 1) / requests.size();
    long filling =
        lines == 0
            ? 0
            : 2 * allowed.l2Bytes() / LINE_BYTES / Math.min(warps, allowed.residentWarps()) / lines;
    return (int) Math.max(least, Math.min(MOST_REQUESTS / requests.size(), filling));
  }

  /** Whether the launch would pass the budget if each warp executed so many instructions more. */
  boolean isWorthIt(double instructions) {
    return instructions * (double) warps > allowed.instructions();
  }

  /** Follows the values that one trip loads. A body with branches of its own is left alone. */
  private static List<MemoryRequest> find(Stretch head) {
    Loop loop = Objects.requireNonNull(head.loop);
    BitSet loaded = new BitSet();
    List<MemoryRequest> requests = new ArrayList<>();
    Stretch stretch = head;
    for (int left = loop.body.cardinality();
        left > 0 && stretch != null;
        left--, stretch = stretch.next) {
      if (!loop.body.get(stretch.run)
          || stretch.hasBarrier
          || (stretch.transfer != null && left > 1)) {
        return List.of();
      }
      for (MicroOp op : stretch.ops) {
        if (!follow(op, loaded, requests)) {
          return List.of();
        }
      }
    }
    boolean carried =
        IntStream.concat(IntStream.of(loop.registers), IntStream.of(loop.predicates))
            .anyMatch(loaded::get);
    return carried ? List.of() : requests;
  }

  /** Returns false if a loaded value decides more than an address. */
  private static boolean follow(MicroOp op, BitSet loaded, List<MemoryRequest> requests) {
    boolean readsLoaded = IntStream.of(op.reads).anyMatch(loaded::get);
    boolean isLoad = op instanceof DataMoves.Load;
    if (loaded.get(op.guard >> 1) || (op instanceof DataMove && !isLoad)) {
      return false;
    } else if (op instanceof Transfer transfer) {
      return !readsLoaded && !loaded.get(transfer.condition >> 1);
    } else if (readsLoaded && op instanceof MemoryRequest request) {
      requests.add(request);
    } else if (readsLoaded && !isLoad && op.isEssential()) {
      return false;
    }
    for (int variable : op.writes) {
      loaded.set(
          variable, isLoad || readsLoaded || (op.guard != WarpState.TRUE && loaded.get(variable)));
    }
    return true;
  }
}
