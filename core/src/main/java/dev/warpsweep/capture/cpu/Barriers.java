package dev.warpsweep.capture.cpu;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The sixteen barriers of a block. A thread that has exited no longer holds up any of them. */
final class Barriers {
  private static final int COUNT = 16;

  /** Lanes of one call that wait together. */
  record Waiter(Warp warp, Frame frame, Ending.Barrier barrier, int lanes) {}

  /** Who has come to one barrier since it last opened. */
  private static final class State {
    final List<Waiter> waiters = new ArrayList<>();
    final int[] lanesByWarp = new int[Shape.LANES];
    int passedWarps;
    int threads;
    int votes;
    int voters;
  }

  private final State[] states = Stream.generate(State::new).limit(COUNT).toArray(State[]::new);
  private final BitSet needed;
  private int inUse;

  /** Takes the registers of the slice, since a {@code bar.red} may be needed only as a barrier. */
  Barriers(BitSet needed) {
    this.needed = needed;
  }

  void arrive(Warp warp, Ending.Barrier barrier, int lanes) {
    int lane = Integer.numberOfTrailingZeros(lanes);
    int id = (int) warp.registers[barrier.id()].lane(lane) & COUNT - 1;
    State state = states[id];
    inUse |= 1 << id;
    state.threads = (int) warp.registers[barrier.threads()].lane(lane);
    if (reduces(barrier)) {
      state.votes += Integer.bitCount(warp.registers[barrier.vote()].trueLanes() & lanes);
      state.voters += Integer.bitCount(lanes);
    }
    if (barrier.waits()) {
      state.lanesByWarp[warp.index] |= lanes;
      state.waiters.add(new Waiter(warp, warp.frame, barrier, lanes));
    } else {
      // A warp counts once, even if its lanes come apart.
      state.passedWarps += (lanes & Integer.lowestOneBit(warp.alive)) != 0 ? 1 : 0;
      warp.frame.add(barrier.next(), lanes);
    }
  }

  /** Opens each barrier at which enough warps have arrived, and returns whether any did open. */
  boolean open(Warp[] warps) {
    boolean opened = false;
    for (int rest = inUse; rest != 0; rest &= rest - 1) {
      State state = states[Integer.numberOfTrailingZeros(rest)];
      int arrived = 0;
      int alive = 0;
      for (Warp warp : warps) {
        alive += warp.alive != 0 ? 1 : 0;
        arrived += warp.alive != 0 && state.lanesByWarp[warp.index] == warp.alive ? 1 : 0;
      }
      int wanted = state.threads == 0 ? alive : (state.threads + Shape.LANES - 1) / Shape.LANES;
      boolean allAreHere = arrived == alive && wanted == warps.length;
      if (arrived > 0 && (arrived + state.passedWarps >= wanted || allAreHere)) {
        state.passedWarps -= Math.max(0, Math.min(state.passedWarps, wanted - arrived));
        release(state);
        opened = true;
      }
    }
    return opened;
  }

  Optional<Waiter> anyWaiter() {
    return Arrays.stream(states).flatMap(state -> state.waiters.stream()).findFirst();
  }

  void startBlock() {
    for (; inUse != 0; inUse &= inUse - 1) {
      states[Integer.numberOfTrailingZeros(inUse)].passedWarps = 0;
    }
  }

  private void release(State state) {
    for (Waiter waiter : state.waiters) {
      Ending.Barrier barrier = waiter.barrier;
      if (reduces(barrier)) {
        boolean holds = barrier.at().has("and") ? state.votes == state.voters : state.votes > 0;
        int result = barrier.at().has("popc") ? state.votes : holds ? 1 : 0;
        waiter.frame.registers[barrier.result()].assign(
            result, Shape.UNIFORM, waiter.frame.lanes & ~waiter.lanes);
      }
      waiter.frame.add(barrier.next(), waiter.lanes);
      state.lanesByWarp[waiter.warp.index] = 0;
    }
    state.waiters.clear();
    state.votes = 0;
    state.voters = 0;
  }

  private boolean reduces(Ending.Barrier barrier) {
    return barrier.result() != Registers.NONE && needed.get(barrier.result());
  }
}
