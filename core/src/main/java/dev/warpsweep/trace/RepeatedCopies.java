package dev.warpsweep.trace;

import dev.warpsweep.trace.RepeatedRequests.Repeat;
import java.util.ArrayList;
import java.util.List;

/**
 * Passes on {@link RepeatedRequests}, with each bulk copy turned into plain requests for the bytes
 * that it moves. A box that stays inside its tensor keeps its repeats, and its rows become one
 * more. Only repeats that reach past an edge, or change the copy's shape, are taken apart.
 */
final class RepeatedCopies implements RepeatedRequests.Visitor, SiteRequests {
  private record Heard(LanePattern pattern, long base, List<Repeat> repeats) {}

  private final Code code;
  private final RepeatedRequests.Visitor visitor;

  /** For each of the copy's {@link BulkCopy#addressSites}, what has been heard of it. */
  private final List<List<Heard>> heard = new ArrayList<>();

  // The copy at hand.
  private int firstSite = Instruction.NONE;
  private List<Integer> sites = List.of();
  private List<Heard> requests = List.of();
  private long[] bases = {};

  /** It must hear all the address sites of each copy, in order. */
  RepeatedCopies(Code code, RepeatedRequests.Visitor visitor) {
    this.code = code;
    this.visitor = visitor;
  }

  @Override
  public void request(int site, LanePattern pattern, long base, List<Repeat> repeats) {
    if (heard.isEmpty() && code.sites().get(site).access().isBulk()) {
      firstSite = site;
      sites = code.bulkCopy(site).addressSites();
      sites.forEach(unused -> heard.add(new ArrayList<>()));
    }
    if (heard.isEmpty()) {
      visitor.request(site, pattern, base, repeats);
      return;
    }
    heard.get(sites.indexOf(site)).add(new Heard(pattern, base, repeats));
    // A run of blocks gives each site once for each box of the grid.
    int boxes = heard.get(0).size();
    if (heard.get(sites.size() - 1).size() == boxes) {
      for (int box = 0; box < boxes; box++) {
        int index = box;
        requests = heard.stream().map(each -> each.get(index)).toList();
        bases = requests.stream().mapToLong(Heard::base).toArray();
        give(requests.get(0).repeats.stream().mapToLong(Repeat::count).toArray());
      }
      heard.clear();
    }
  }

  @Override
  public LanePattern pattern(int site) {
    return requests.get(sites.indexOf(site)).pattern;
  }

  @Override
  public long base(int site) {
    return bases[sites.indexOf(site)];
  }

  /** Gives the executions from {@link #bases} on, so many along each repeat. */
  private void give(long[] counts) {
    BulkCopy copy = code.bulkCopy(firstSite);
    TensorMap map = copy.isTensor() ? copy.map(this) : null;
    boolean isInside = map != null && staysInside(map, counts);
    int longest = Instruction.NONE;
    for (int repeat = 0; repeat < counts.length; repeat++) {
      boolean differs = stride(1, repeat) != 0;
      for (int at = 2; at < sites.size() && !isInside; at++) {
        differs |= stride(at, repeat) != 0;
      }
      if (differs && counts[repeat] > 1 && (longest < 0 || counts[repeat] > counts[longest])) {
        longest = repeat;
      }
    }
    if (longest >= 0) {
      giveHalves(counts, longest);
      return;
    }
    List<Repeat> repeats = new ArrayList<>();
    for (int repeat = 0; repeat < counts.length; repeat++) {
      long stride = stride(0, repeat);
      for (int axis = 0; map != null && axis < map.rank(); axis++) {
        stride += stride(2 + axis, repeat) * map.strideBytes().get(axis);
      }
      if (counts[repeat] > 1) {
        repeats.add(new Repeat(counts[repeat], stride));
      }
    }
    if (map != null && isInside) {
      giveBox(map, repeats);
    } else {
      copy.requests(this, (pattern, base) -> visitor.request(firstSite, pattern, base, repeats));
    }
  }

  private void giveHalves(long[] counts, int repeat) {
    long[] part = counts.clone();
    long[] start = bases.clone();
    part[repeat] = counts[repeat] / 2;
    give(part);
    for (int at = 0; at < bases.length; at++) {
      bases[at] = start[at] + part[repeat] * stride(at, repeat);
    }
    part[repeat] = counts[repeat] - part[repeat];
    give(part);
  }

  private void giveBox(TensorMap map, List<Repeat> repeats) {
    long address = map.base();
    for (int axis = 0; axis < map.rank(); axis++) {
      address += bases[2 + axis] * map.strideBytes().get(axis);
      if (axis > 0 && map.rowsAlong(axis) > 1) {
        repeats.add(
            new Repeat(
                map.rowsAlong(axis), map.elementStrides().get(axis) * map.strideBytes().get(axis)));
      }
    }
    BulkCopy.asRequests(
        address,
        map.box().get(0) * map.elementBytes(),
        (pattern, base) -> visitor.request(firstSite, pattern, base, repeats));
  }

  private boolean staysInside(TensorMap map, long[] counts) {
    boolean inside = !map.isIm2col();
    for (int axis = 0; inside && axis < map.rank(); axis++) {
      long highest = bases[2 + axis];
      for (int repeat = 0; repeat < counts.length; repeat++) {
        highest += Math.max(0, (counts[repeat] - 1) * stride(2 + axis, repeat));
      }
      // A negative coordinate is a large unsigned one.
      inside =
          highest <= Integer.MAX_VALUE && highest + map.box().get(axis) <= map.extents().get(axis);
    }
    return inside;
  }

  /** How far one of the address sites moves along a repeat. */
  private long stride(int at, int repeat) {
    return requests.get(at).repeats.get(repeat).stride();
  }
}
