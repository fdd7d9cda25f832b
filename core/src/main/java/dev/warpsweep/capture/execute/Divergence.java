package dev.warpsweep.capture.execute;

import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.slice.Stretch;
import dev.warpsweep.capture.execute.state.LaneFault;
import dev.warpsweep.capture.execute.state.WarpLanes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where the lanes of a warp are that do not run at the moment. As on the hardware, lanes that have
 * gone different ways come together again only at a {@code BSYNC}, a {@code WARPSYNC} or a barrier,
 * or by waiting at one place for their turn. Of those that may run, the earliest in the code go
 * first.
 */
public final class Divergence {
  private final WarpLanes warp;
  private final @Nullable Stretch[] places = new Stretch[Lanes.COUNT];
  private final int[] syncMasks = new int[Lanes.COUNT];

  // Each lane that is alive and not active is in one of these.
  private int ready;
  private int converging;
  private int syncing;
  private int beforeBarrier;
  private int spinning;

  /** The lanes that have been let through the BSYNC, or up to the barrier, of their stretch. */
  private int converged;

  private int atBarrier;

  /** The lanes whose WARPSYNC is for the shuffle or vote that follows it. */
  private int collective;

  private long spunAtVersion;
  private boolean spinsOnLock;

  public Divergence(WarpLanes warp) {
    this.warp = warp;
  }

  /** The lanes that wait until memory changes. */
  int spinning() {
    return spinning;
  }

  /** Where the first of some lanes waits. */
  Stretch placeOf(int lanes) {
    return Objects.requireNonNull(places[Lanes.first(lanes)]);
  }

  /** Some active lanes leave for a stretch, which they will run later. */
  void defer(int lanes, Stretch place) {
    ready |= park(lanes, place);
  }

  /**
   * Some active lanes take the branch that ends a stretch, and the others go to the next. Those
   * that go to the earlier place in the code stay active, and their stretch is returned.
   */
  public Stretch part(int taking, Stretch target, Stretch next) {
    boolean back = target.run < next.run;
    defer(back ? warp.active & ~taking : taking, back ? next : target);
    return back ? target : next;
  }

  /** The active lanes wait at the head of a loop until memory changes. */
  void spin(Stretch head, boolean onLock) {
    spunAtVersion = spinning == 0 ? warp.memoryVersion() : spunAtVersion;
    spinsOnLock = onLock;
    converged |= warp.active;
    spinning |= park(warp.active, head);
  }

  /**
   * The active lanes come to a BSYNC. Returns those that must wait there: none if they were the
   * last, and then all that were waiting are active too.
   */
  public int converge(Stretch place) {
    if ((warp.active & ~converged) == 0) {
      return 0;
    }
    int arriving = warp.active & ~converged;
    int members = membersOf(Lanes.first(arriving), place);
    defer(warp.active & ~(members & arriving), place);
    int lanes = warp.active;
    if ((members & ~lanes & ~waitingAt(place)) != 0) {
      converging |= park(lanes, place);
      return lanes;
    }
    converging &= ~members;
    warp.splitLanes &= ~members;
    warp.active = members;
    return 0;
  }

  /** A warp arrives at a barrier as one. Returns whether the active lanes may go on to it. */
  public boolean mayEnterBarrier(Stretch place) {
    if (warp.active == warp.alive || (warp.active & ~atBarrier) == 0) {
      return true;
    }
    converged |= warp.active;
    beforeBarrier |= park(warp.active, place);
    return false;
  }

  /** The active lanes begin their stretch. */
  public void enter() {
    converged &= ~warp.active;
    atBarrier = 0;
  }

  /** Some active lanes have executed a WARPSYNC. Those whose masks are complete become active. */
  public void sync(int lanes, int[] masks, boolean beforeCollective, Stretch next) {
    collective = beforeCollective ? collective | lanes : collective & ~lanes;
    defer(warp.active & ~lanes, next);
    Lanes.copy(masks, syncMasks, lanes);
    syncing |= park(lanes, next);
    int released = releaseSyncs();
    warp.active = lanesAt(next, released);
    ready |= released & ~warp.active;
  }

  /**
   * Makes other lanes active, and returns their stretch; null if none can run.
   *
   * @param desperate whether nothing else in the launch can run either
   */
  public @Nullable Stretch pick(boolean desperate) {
    if (ready == 0) {
      ready = wake(desperate);
    }
    Stretch earliest = null;
    for (int left = ready; left != 0; left &= left - 1) {
      Stretch place = placeOf(left);
      earliest = earliest == null || place.run < earliest.run ? place : earliest;
    }
    if (earliest != null) {
      warp.active = lanesAt(earliest, ready);
      ready &= ~warp.active;
    }
    return earliest;
  }

  private int wake(boolean desperate) {
    int woken = releaseSyncs();
    woken = woken != 0 ? woken : releaseConverging(false);
    if (woken == 0 && spinning != 0 && spunAtVersion != warp.memoryVersion()) {
      woken = spinning;
      spinning = 0;
    }
    // A BSYNC gives way to lanes that yield, or else the winner of a lock could never release it.
    if (woken == 0 && (spinning == 0 ? beforeBarrier == 0 : spinsOnLock || desperate)) {
      woken = releaseConverging(true);
    }
    if (woken == 0 && spinning == 0 && beforeBarrier != 0) {
      if (lanesAt(placeOf(beforeBarrier), beforeBarrier) != beforeBarrier) {
        throw new LaneFault(
            Lanes.first(beforeBarrier),
            "waits at another barrier instruction than other lanes of its warp, which warpsweep does not support");
      }
      woken = beforeBarrier;
      atBarrier = woken;
      beforeBarrier = 0;
    }
    return woken;
  }

  /** Lanes that others have left, by an exit or a BREAK, may be complete without a new arrival. */
  private int releaseConverging(boolean anyway) {
    for (int left = converging; left != 0; ) {
      Stretch place = placeOf(left);
      int members = membersOf(Lanes.first(left), place);
      int here = members & waitingAt(place);
      if (here == members || anyway) {
        converging &= ~here;
        converged |= here;
        return here;
      }
      left &= ~here;
    }
    return 0;
  }

  private int releaseSyncs() {
    int released = 0;
    boolean split = false;
    for (int left = syncing; left != 0; left &= left - 1) {
      int members = syncMasks[Lanes.first(left)] & warp.alive;
      if ((members & ~syncing) == 0) {
        released |= Integer.lowestOneBit(left);
        split |= lanesAt(placeOf(left), members) != members;
      }
    }
    syncing &= ~released;
    warp.splitLanes = (warp.splitLanes & ~released) | (split ? released & collective : 0);
    return released;
  }

  private int membersOf(int lane, Stretch place) {
    int members = warp.rows[place.convergence][lane];
    return (members & (1 << lane)) == 0 ? 1 << lane : members & warp.alive;
  }

  private int waitingAt(Stretch place) {
    return lanesAt(place, converging);
  }

  @SuppressWarnings("ReferenceEquality")
  private int lanesAt(Stretch place, int lanes) {
    int found = 0;
    for (int left = lanes; left != 0; left &= left - 1) {
      found |= places[Lanes.first(left)] == place ? Integer.lowestOneBit(left) : 0;
    }
    return found;
  }

  private int park(int lanes, Stretch place) {
    for (int left = lanes; left != 0; left &= left - 1) {
      places[Lanes.first(left)] = place;
    }
    warp.active &= ~lanes;
    return lanes;
  }
}
