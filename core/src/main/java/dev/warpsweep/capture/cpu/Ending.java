package dev.warpsweep.capture.cpu;

import dev.warpsweep.isa.ptx.PtxInstruction;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** What the last instruction of a basic block does with the lanes that execute it. */
interface Ending {
  void take(Warp warp, int lanes);

  /** The registers that decide what it does. */
  default int[] steering() {
    return new int[0];
  }

  /** The registers that it only passes on: a call's arguments, or a function's results. */
  default int[] passed() {
    return new int[0];
  }

  /** A plain branch, or the step into the next block. */
  record Jump(Edge edge) implements Ending {
    @Override
    public void take(Warp warp, int lanes) {
      warp.frame.add(edge, lanes);
    }
  }

  /** {@code brx}. */
  record Table(PtxInstruction at, int index, List<Edge> edges) implements Ending {
    @Override
    public void take(Warp warp, int lanes) {
      for (int rest = lanes; rest != 0; rest &= rest - 1) {
        int lane = Integer.numberOfTrailingZeros(rest);
        long entry = Width.U32.extend(warp.registers[index].lane(lane));
        if (entry >= edges.size()) {
          throw warp.fault(at, lane, "branches past the end of a table of labels");
        }
        warp.frame.add(edges.get((int) entry), 1 << lane);
      }
    }

    @Override
    public int[] steering() {
      return new int[] {index};
    }
  }

  /** A call of whichever of {@code callees} has the address that {@code target} holds. */
  record Invoke(
      PtxInstruction at, int target, List<Routine> callees, int[] passed, int[] results, Edge next)
      implements Ending {
    @Override
    public void take(Warp warp, int lanes) {
      Value address = warp.registers[target];
      int rest = lanes;
      for (Routine callee : callees) {
        int callers = 0;
        for (int lane = 0; lane < Shape.LANES; lane++) {
          callers |= address.lane(lane) == callee.address() ? 1 << lane & lanes : 0;
        }
        if (callers != 0) {
          warp.call(this, callee, callers);
        }
        rest &= ~callers;
      }
      if (rest != 0) {
        throw warp.fault(
            at,
            Integer.numberOfTrailingZeros(rest),
            "calls an address that is no function of this signature");
      }
    }

    @Override
    public int[] steering() {
      return new int[] {target};
    }
  }

  /** {@code ret} in a device function. */
  record Return(int[] passed) implements Ending {
    @Override
    public void take(Warp warp, int lanes) {
      warp.returnFromCall(passed, lanes);
    }
  }

  /** The call that a failed {@code assert} makes; {@code text} points to its condition. */
  record FailedAssert(PtxInstruction at, int text) implements Ending {
    private static final int MAX_CHARACTERS = 200;

    @Override
    public void take(Warp warp, int lanes) {
      int lane = Integer.numberOfTrailingZeros(lanes);
      ByteArrayOutputStream condition = new ByteArrayOutputStream();
      for (long address = warp.registers[text].lane(lane);
          condition.size() < MAX_CHARACTERS
              && warp.memory.regionAt(address).holds(address, 0, 0, 1)
              && warp.read(address, lane, 1) != 0;
          address++) {
        condition.write((int) warp.read(address, lane, 1));
      }
      throw warp.fault(
          at, lane, "fails the assertion '" + condition.toString(StandardCharsets.UTF_8) + "'");
    }

    @Override
    public int[] steering() {
      return new int[] {text};
    }
  }

  /**
   * A barrier among warps.
   *
   * @param threads the register with the number of threads that take part; 0 there means all
   * @param result where {@code bar.red} puts the sum of {@code vote}, or {@link Registers#NONE}
   */
  record Barrier(
      PtxInstruction at, boolean waits, int id, int threads, int vote, int result, Edge next)
      implements Ending {
    @Override
    public void take(Warp warp, int lanes) {
      warp.block.barriers.arrive(warp, this, lanes);
    }

    @Override
    public int[] steering() {
      return new int[] {id, threads};
    }

    @Override
    public int[] passed() {
      return new int[] {vote};
    }
  }
}
