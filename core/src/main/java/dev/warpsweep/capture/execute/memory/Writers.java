package dev.warpsweep.capture.execute.memory;

import dev.warpsweep.capture.program.Backend;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * The store instructions that have written to one {@link AddressRange}, and where.
 *
 * <p>Execution starts on the guess that no stored value steers anything. A load whose value does
 * steer is held against these notes. If it may read what a store left out, that store's {@link
 * StoreUse} grows and execution starts again. So exactly the stores that matter come to be run,
 * with no analysis of pointers.
 */
public final class Writers {
  private final IdentityHashMap<StoreUse, Writer> byStore = new IdentityHashMap<>();
  private final List<Writer> writers = new ArrayList<>();
  private long version;

  /**
   * Who makes an access.
   *
   * @param group equal for threads that may see one another's stores within the launch
   * @param crossesBlocks whether such a group is more than one block
   */
  public record Visibility(int launch, long group, boolean crossesBlocks) {}

  /** The lowest and highest address that one store has written, in the latest group that ran it. */
  public final class Writer {
    private final StoreUse store;
    private final int firstLaunch;
    private Visibility group;
    private long low = Long.MAX_VALUE;
    private long high = Long.MIN_VALUE;

    private Writer(StoreUse store, Visibility group) {
      this.store = store;
      this.group = group;
      firstLaunch = group.launch;
    }

    /** Notes a write, and returns whether a load could newly meet this store. */
    @SuppressWarnings("ReferenceEquality") // A group has one object.
    public boolean wrote(long from, long to, Visibility by) {
      if (by == group && from >= low && to <= high) {
        return false;
      }
      low = by == group ? Math.min(low, from) : from;
      high = by == group ? Math.max(high, to) : to;
      group = by;
      version++;
      return true;
    }
  }

  public Writer writer(StoreUse store, Visibility by) {
    return byStore.computeIfAbsent(
        store,
        unused -> {
          Writer writer = new Writer(store, by);
          writers.add(writer);
          version++;
          return writer;
        });
  }

  /** Changes whenever a load that has passed {@link #check} might no longer pass. */
  public long version() {
    return version;
  }

  /** Whether no instruction has written here yet. */
  public boolean isEmpty() {
    return writers.isEmpty();
  }

  /**
   * Holds a load that steers against the stores.
   *
   * @throws Backend.StartAgain if it may read a value that was not computed
   */
  @SuppressWarnings("ReferenceEquality")
  public void check(long from, long to, Visibility by) {
    boolean grown = false;
    for (Writer writer : writers) {
      // An earlier launch may have been sampled, so where it wrote is not known.
      if (writer.firstLaunch != by.launch) {
        grown |= writer.store.extendTo(StoreUse.Reach.OTHER_BLOCKS);
      } else if (writer.group == by && from < writer.high && to > writer.low) {
        grown |=
            writer.store.extendTo(
                by.crossesBlocks ? StoreUse.Reach.OTHER_BLOCKS : StoreUse.Reach.OWN_BLOCK);
      }
    }
    if (grown) {
      throw new Backend.StartAgain();
    }
  }
}
