package dev.warpsweep.capture.instrument.lower;

import com.carrotsearch.hppc.IntArrayList;
import dev.warpsweep.isa.ptx.Grouping;
import dev.warpsweep.trace.LanePattern;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The values that each lane of a warp gave to each {@link Grouping}, in order. */
final class GroupLog {
  private static final int LANES = LanePattern.LANES;

  private final List<IntArrayList> byGroupingAndLane = new ArrayList<>();
  private final int[] seen = new int[LANES];
  private final int[] masks = new int[LANES];

  void add(Grouping grouping, int mask, long[] values) {
    boolean wide = grouping.operand().type().bits() == Long.SIZE;
    for (int waiting = mask; waiting != 0; waiting &= waiting - 1) {
      int lane = Integer.numberOfTrailingZeros(waiting);
      long high = wide ? (values[lane] >>> Integer.SIZE) * 0x9e3779b1L : 0;
      valuesOf(grouping, lane).add((int) (values[lane] + high));
    }
  }

  /**
   * The masks of the lanes that gave the same value. The assembler may test once for several
   * executions, or twice for one, so a lane that has run out keeps to its last value.
   *
   * @param executions for each lane, which of its values to take, from 1
   */
  int[] split(Grouping grouping, int mask, int[] executions) {
    int count = 0;
    for (int waiting = mask; waiting != 0; waiting &= waiting - 1) {
      int lane = Integer.numberOfTrailingZeros(waiting);
      IntArrayList values = valuesOf(grouping, lane);
      int at = Math.min(executions[lane], values.size()) - 1;
      seen[count] = at < 0 ? 0 : values.get(at);
      masks[count] = 0;
      int group = 0;
      while (seen[group] != seen[count]) {
        group++;
      }
      masks[group] |= 1 << lane;
      count = Math.max(count, group + 1);
    }
    return Arrays.copyOf(masks, count);
  }

  void clear() {
    byGroupingAndLane.forEach(IntArrayList::clear);
  }

  private IntArrayList valuesOf(Grouping grouping, int lane) {
    int at = grouping.index() * LANES + lane;
    while (byGroupingAndLane.size() <= at) {
      byGroupingAndLane.add(new IntArrayList());
    }
    return byGroupingAndLane.get(at);
  }
}
