package dev.warpsweep.trace.accelsim;

import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;

/** Where a traced GPU shows shared and local memory among its generic addresses. */
record Windows(long shared, long local) {
  private static final long BYTES = 1 << 24;

  Windows(Header header) {
    this(header.sharedWindow(), header.localWindow());
  }

  /** The active lanes whose addresses lead to a site's space. */
  int lanesOf(Site site, int mask, long[] addresses) {
    if (site.origin() != Site.Origin.GENERIC) {
      return mask;
    }
    int lanes = 0;
    for (int waiting = mask; waiting != 0; waiting &= waiting - 1) {
      if (spaceOf(addresses[Integer.numberOfTrailingZeros(waiting)]) == site.space()) {
        lanes |= Integer.lowestOneBit(waiting);
      }
    }
    return lanes;
  }

  long inSpace(Site site, long address) {
    if (site.space() == Space.GLOBAL) {
      return address;
    }
    long window = site.space() == Space.SHARED ? shared : local;
    return (holds(window, address) ? address - window : address) & (BYTES - 1);
  }

  private Space spaceOf(long address) {
    if (holds(shared, address)) {
      return Space.SHARED;
    }
    return holds(local, address) ? Space.LOCAL : Space.GLOBAL;
  }

  private static boolean holds(long window, long address) {
    return Long.compareUnsigned(address - window, BYTES) < 0;
  }
}
