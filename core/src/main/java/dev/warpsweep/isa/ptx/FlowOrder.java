package dev.warpsweep.isa.ptx;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/**
 * An order of a control-flow graph in which every edge leads forward, but for those back to a
 * loop's header; a loop's nodes are consecutive, and so its exits come after it. Always running the
 * waiting lanes of lowest rank therefore reconverges them as the hardware does. Ties keep the
 * nodes' own order. The graph may have several roots.
 */
public final class FlowOrder {
  /** In place of a loop's header, for a node that is in no loop. */
  public static final int NO_LOOP = -1;

  private final int[][] successors;
  private final List<List<Integer>> predecessors = new ArrayList<>();
  private final int[] order;
  private final int[] rank;
  private final int[] enclosing;
  private final int[] loopEnd;
  private int placed;

  private FlowOrder(int[][] successors) {
    this.successors = successors;
    int nodes = successors.length;
    order = new int[nodes];
    rank = new int[nodes];
    enclosing = new int[nodes];
    loopEnd = new int[nodes];
    IntStream.range(0, nodes).forEach(node -> predecessors.add(new ArrayList<>()));
    for (int node = 0; node < nodes; node++) {
      for (int next : successors[node]) {
        predecessors.get(next).add(node);
      }
    }
    BitSet all = new BitSet();
    all.set(0, nodes);
    place(all, NO_LOOP);
  }

  public static FlowOrder of(int[][] successors) {
    return new FlowOrder(successors);
  }

  public int rank(int node) {
    return rank[node];
  }

  public int nodeAt(int position) {
    return order[position];
  }

  public boolean isHeader(int node) {
    return loopEnd[node] > 0;
  }

  /** The header of the innermost loop that holds a node: itself, for a header. */
  public int loopOf(int node) {
    return isHeader(node) ? node : enclosing[node];
  }

  /** The header of the loop around a header's own loop. */
  public int outerLoop(int header) {
    return enclosing[header];
  }

  /** The rank just past the last node of a header's loop. */
  public int loopEnd(int header) {
    return loopEnd[header];
  }

  public boolean inLoop(int node, int header) {
    return rank[node] >= rank[header] && rank[node] < loopEnd[header];
  }

  /** Places the strongly connected parts of {@code nodes} in topological order. */
  private void place(BitSet nodes, int loop) {
    Map<Integer, Part> partOf = parts(nodes);
    for (int node : nodes.stream().toArray()) {
      for (int next : successors[node]) {
        Part target = partOf.get(next);
        if (target != null && !target.nodes.get(node)) {
          target.unplacedEdges++;
        }
      }
    }
    PriorityQueue<Part> ready =
        new PriorityQueue<>(Comparator.comparingInt(part -> part.nodes.nextSetBit(0)));
    partOf.values().stream().distinct().filter(part -> part.unplacedEdges == 0).forEach(ready::add);
    while (!ready.isEmpty()) {
      BitSet members = ready.remove().nodes;
      placePart(members, loop);
      for (int node : members.stream().toArray()) {
        for (int next : successors[node]) {
          Part target = partOf.get(next);
          if (target != null && !members.get(next) && --target.unplacedEdges == 0) {
            ready.add(target);
          }
        }
      }
    }
  }

  private void placePart(BitSet members, int loop) {
    int header =
        members.stream()
            .filter(node -> node == 0 || !predecessors.get(node).stream().allMatch(members::get))
            .findFirst()
            .orElse(members.nextSetBit(0));
    rank[header] = placed;
    order[placed++] = header;
    enclosing[header] = loop;
    if (predecessors.get(header).stream().anyMatch(members::get)) {
      BitSet body = (BitSet) members.clone();
      body.clear(header);
      place(body, header);
      loopEnd[header] = placed;
    }
  }

  /** Kosaraju's algorithm, with stacks of its own because unrolled code makes long paths. */
  private Map<Integer, Part> parts(BitSet nodes) {
    IntArrayList finished = new IntArrayList();
    IntArrayList stack = new IntArrayList();
    BitSet unseen = (BitSet) nodes.clone();
    nodes.stream().forEach(stack::add);
    while (stack.size() > 0) {
      int node = stack.removeLast();
      if (node < 0) {
        finished.add(~node);
      } else if (unseen.get(node)) {
        unseen.clear(node);
        stack.add(~node);
        Arrays.stream(successors[node]).forEach(stack::add);
      }
    }
    Map<Integer, Part> partOf = new HashMap<>();
    while (finished.size() > 0) {
      Part part = new Part();
      stack.add(finished.removeLast());
      while (stack.size() > 0) {
        int node = stack.removeLast();
        if (nodes.get(node) && partOf.putIfAbsent(node, part) == null) {
          part.nodes.set(node);
          predecessors.get(node).forEach(stack::add);
        }
      }
    }
    return partOf;
  }

  private static final class Part {
    final BitSet nodes = new BitSet();
    int unplacedEdges;
  }
}
