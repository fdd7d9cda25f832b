package dev.warpsweep.trace;

import java.util.Arrays;

/**
 * A warp's way through the code: its stretches in order, each with the lanes that ran it. Every
 * site of every stretch on the way makes one request, which may be empty.
 */
public final class Route {
  private final int[] stretches;
  private final int[] masks;
  private final int[] slots;
  private final int[] sites;
  private final long instructions;
  private final int hash;

  /** Takes over the arrays. */
  public Route(Code code, int[] stretches, int[] masks) {
    this.stretches = stretches;
    this.masks = masks;
    int requests = 0;
    long executed = 0;
    for (int stretch : stretches) {
      requests = Math.addExact(requests, code.firstSite(stretch + 1) - code.firstSite(stretch));
      executed += code.stretches().get(stretch).size();
    }
    instructions = executed;
    slots = new int[requests];
    int[] slotAfter = new int[code.sites().size()];
    int[] used = new int[slotAfter.length];
    int request = 0;
    int count = 0;
    for (int stretch : stretches) {
      for (int site = code.firstSite(stretch); site < code.firstSite(stretch + 1); site++) {
        if (slotAfter[site] == 0) {
          used[count++] = site;
          slotAfter[site] = count;
        }
        slots[request++] = slotAfter[site] - 1;
      }
    }
    sites = Arrays.copyOf(used, count);
    hash = 31 * Arrays.hashCode(stretches) + Arrays.hashCode(masks);
  }

  public int[] stretches() {
    return stretches;
  }

  public int[] masks() {
    return masks;
  }

  /** The sites on the way, each once, in the order first met. A site's place here is its slot. */
  public int[] sites() {
    return sites;
  }

  /** For each request, the slot of its site. */
  public int[] slots() {
    return slots;
  }

  public long instructions() {
    return instructions;
  }

  @Override
  public boolean equals(Object other) {
    return this == other
        || (other instanceof Route route
            && Arrays.equals(stretches, route.stretches)
            && Arrays.equals(masks, route.masks));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
