package dev.warpsweep.capture.cpu;

import dev.warpsweep.trace.Generic;
import dev.warpsweep.trace.Space;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Moves the data of a load, store or atomic, lane by lane in rising order.
 *
 * @param element the width of each member of a vector
 */
record Transfer(Place place, Width element) {
  /** With {@code watch}, it also tells when the warp is only waiting for the value to change. */
  Op load(int[] results, @Nullable SpinWatch watch) {
    int bytes = element.bits() / Byte.SIZE;
    return warp -> {
      Value pointer = warp.registers[place.register()];
      int first = warp.firstLane();
      // Each thread has a stack of its own, so equal local addresses hold different values.
      boolean uniform =
          pointer.shape == Shape.UNIFORM
              && Generic.spaceOf(place.generic(pointer.base)) != Space.LOCAL;
      int others = uniform ? 0 : warp.active & warp.active - 1;
      long[] addresses = addresses(warp, others | 1 << first);
      for (int i = 0; i < results.length; i++) {
        long offset = (long) i * bytes;
        long value = element.extend(warp.read(addresses[first] + offset, first, bytes));
        if (watch != null && i == 0) {
          watch.note(warp, addresses[first], value);
        }
        if (others == 0) {
          warp.set(results[i], value, Shape.UNIFORM);
          continue;
        }
        long[] lanes = warp.scratch.offsets;
        Arrays.fill(lanes, value);
        for (int rest = others; rest != 0; rest &= rest - 1) {
          int lane = Integer.numberOfTrailingZeros(rest);
          lanes[lane] = element.extend(warp.read(addresses[lane] + offset, lane, bytes));
        }
        warp.setLanes(results[i], warp.scratch);
      }
    };
  }

  Op store(int[] values) {
    int bytes = element.bits() / Byte.SIZE;
    return warp -> {
      long[] addresses = addresses(warp, warp.active);
      for (int i = 0; i < values.length; i++) {
        Value value = warp.registers[values[i]];
        for (int rest = warp.active; rest != 0; rest &= rest - 1) {
          int lane = Integer.numberOfTrailingZeros(rest);
          warp.write(addresses[lane] + (long) i * bytes, lane, bytes, value.lane(lane));
        }
      }
      warp.wrote();
    };
  }

  /** Replaces each value by a formula of it and two operands, and returns the old one. */
  Op atomic(Formula formula, int[] results, int[] operands, int third, SpinWatch watch) {
    int bytes = element.bits() / Byte.SIZE;
    return warp -> {
      long[] addresses = addresses(warp, warp.active);
      long[] old = warp.scratch.offsets;
      for (int i = 0; i < operands.length; i++) {
        for (int rest = warp.active; rest != 0; rest &= rest - 1) {
          int lane = Integer.numberOfTrailingZeros(rest);
          long address = addresses[lane] + (long) i * bytes;
          old[lane] = element.extend(warp.read(address, lane, bytes));
          long updated =
              formula.apply(
                  old[lane],
                  warp.registers[operands[i]].lane(lane),
                  warp.registers[third].lane(lane));
          if (element.extend(updated) != old[lane]) {
            warp.write(address, lane, bytes, updated);
            warp.wrote();
          }
        }
        if (i < results.length) {
          watch.note(warp, addresses[warp.firstLane()], old[warp.firstLane()]);
          warp.setLanes(results[i], warp.scratch);
        }
      }
    };
  }

  /** A {@code cp.async}, done at once: the first {@code size} bytes, and zeros after them. */
  Op copyTo(Place target, int bytes, int size) {
    return warp -> {
      for (int rest = warp.active; rest != 0; rest &= rest - 1) {
        int lane = Integer.numberOfTrailingZeros(rest);
        long from = place.generic(warp, lane);
        long to = target.generic(warp, lane);
        long wanted = Width.U32.extend(warp.registers[size].lane(lane));
        int step = wanted % Integer.BYTES == 0 ? Integer.BYTES : 1;
        for (int at = 0; at < bytes; at += step) {
          warp.write(to + at, lane, step, at < wanted ? warp.read(from + at, lane, step) : 0);
        }
      }
    };
  }

  /** Copies the addresses first, because a result may overwrite their register. */
  private long[] addresses(Warp warp, int mask) {
    Value pointer = warp.registers[place.register()];
    for (int rest = mask; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      warp.addresses[lane] = place.generic(pointer.lane(lane));
    }
    return warp.addresses;
  }
}
