package dev.warpsweep.trace;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Lists the requests at some sites of a chunk without unrolling anything: each once, with the loops
 * and the axes of the grid along which it repeats. It suits work that does not depend on order.
 */
public final class RepeatedRequests {
  /** A request is made {@code count} times, {@code stride} further on each time. */
  public record Repeat(long count, long stride) {}

  /** Hears requests that are not empty. */
  public interface Visitor {
    /** The request is made at {@code base} plus every sum of one multiple of each stride. */
    void request(int site, LanePattern pattern, long base, List<Repeat> repeats);
  }

  private record Chosen(int site, LanePattern pattern, long offset, List<Repeat> loops) {}

  private final boolean[] chosenSites;
  private final Code code;
  private boolean hasCopies;
  private final IdentityHashMap<Script, List<Chosen>> byScript = new IdentityHashMap<>();

  /** For the blocks of one chunk. */
  public RepeatedRequests(Chunk chunk, Predicate<Site> chosen) {
    List<Site> sites = chunk.code().sites();
    chosenSites = new boolean[sites.size()];
    for (int site = 0; site < chosenSites.length; site++) {
      chosenSites[site] = chosen.test(sites.get(site));
    }
    code = chunk.code();
    for (int site = 0; site < chosenSites.length; site++) {
      if (chosenSites[site] && sites.get(site).access().isBulk()) {
        code.bulkCopy(site).addressSites().forEach(each -> chosenSites[each] = true);
        hasCopies = true;
      }
    }
  }

  /**
   * A bulk copy comes as {@linkplain BulkCopy#requests plain requests}. No operand may be chosen.
   */
  public void visit(BlockGroup group, Visitor plain) {
    Visitor visitor = hasCopies ? new RepeatedCopies(code, plain) : plain;
    BlockClass blockClass = group.template().blockClass();
    BlockStrides strides = group.template().strides();
    for (int warp = 0; warp < blockClass.scripts().size(); warp++) {
      Script script = blockClass.script(warp);
      for (Iterator<ScriptPage> pages = script.pages(); pages.hasNext(); ) {
        ScriptPage page = pages.next();
        List<Chosen> chosen =
            script.whole == null
                ? choose(page)
                : byScript.computeIfAbsent(script, unused -> choose(page));
        for (Chosen request : chosen) {
          int origin = blockClass.firstOrigin(warp) + script.route.slots[request.site];
          long base = group.template().origins()[origin] + request.offset;
          if (strides == null) {
            visitor.request(request.site, request.pattern, base, request.loops);
          } else {
            group.boxes().forEach(box -> visit(request, base, box, strides, visitor));
          }
        }
      }
    }
  }

  private static void visit(
      Chosen request, long base, BlockGroup.Box box, BlockStrides strides, Visitor visitor) {
    List<Repeat> repeats = new ArrayList<>(request.loops);
    long moved = base;
    for (int axis = 0; axis < BlockStrides.AXES; axis++) {
      long stride = strides.bySite()[axis][request.site];
      moved += strides.distance(box.firstBlock(), axis) * stride;
      if (box.extents()[axis] > 1) {
        repeats.add(new Repeat(box.extents()[axis], stride));
      }
    }
    visitor.request(request.site, request.pattern, moved, repeats);
  }

  private List<Chosen> choose(ScriptPage page) {
    List<Chosen> chosen = new ArrayList<>();
    page.forEachRequest(
        (request, site, loop) -> {
          if (chosenSites[site]) {
            chosen.add(
                new Chosen(
                    site, page.patterns()[request], page.offsets()[request], loops(request, loop)));
          }
        });
    return chosen;
  }

  private static List<Repeat> loops(int request, Route.@Nullable Loop innermost) {
    if (innermost == null) {
      return List.of();
    }
    List<Repeat> repeats = new ArrayList<>();
    for (Route.Loop loop = innermost; loop != null; loop = loop.outer) {
      repeats.add(new Repeat(loop.trips(), loop.stride(request)));
    }
    return repeats;
  }
}
