package dev.warpsweep.capture.execute.memory;

/** How far the values that one store instruction writes are known to steer. It only ever grows. */
public final class StoreUse {
  private Reach reach = Reach.NOWHERE;

  /** Who reads the values to make an address or a branch of them. */
  public enum Reach {
    /** No one, so they are not computed. */
    NOWHERE,
    OWN_BLOCK,
    /** Other blocks or later launches, so blocks outside a sample must run too. */
    OTHER_BLOCKS
  }

  public Reach reach() {
    return reach;
  }

  /** Returns whether that is further than was known. */
  public boolean extendTo(Reach wanted) {
    boolean further = wanted.compareTo(reach) > 0;
    reach = further ? wanted : reach;
    return further;
  }
}
