package dev.warpsweep.capture.cpu;

import dev.warpsweep.capture.program.KernelFault;
import dev.warpsweep.isa.ptx.MemorySite;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Generic;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Space;
import org.jspecify.annotations.Nullable;

/** Checks the addresses of a memory site and logs them. It moves no data. */
final class Request extends DirectOp {
  /** No address that passes a check is negative. */
  static final long UNSAFE = -1;

  /** What requests have in common if one is in bounds and aligned whenever two around it are. */
  record Family(
      int register, @Nullable Space space, boolean writes, int width, long misalignment) {}

  private final MemorySite site;
  private final Place place;
  private final int index;
  private final int lanes;
  private final int width;

  /** A prefetch never faults, and texel coordinates are in range by construction. */
  private final boolean checked;

  private Shape shape = Shape.UNIFORM;
  private Footprint footprint = Shape.UNIFORM.footprint(-1);
  private Region region = Region.NONE;

  Request(MemorySite site, Place place) {
    this.site = site;
    this.place = place;
    index = site.index();
    lanes = site.lanes();
    width = site.widthBytes();
    checked = site.access() != Access.PREFETCH && site.space() != Space.TEXTURE;
  }

  /** Stops the kernel unless a lane may touch {@code bytes} at a generic address. */
  static Region check(Warp warp, MemorySite site, int lane, long address, int bytes) {
    Memory memory = warp.memory;
    Region region = memory.regionAt(address);
    Space space = Generic.spaceOf(address);
    boolean allowed =
        site.space() == null
            ? !(space == Space.CONSTANT && site.access().writes())
            : site.space() == space;
    boolean inside = allowed && region.holds(address, 0, 0, bytes);
    if (inside && (address & site.widthBytes() - 1) == 0) {
      return region;
    }
    String where = KernelFault.place(warp.block.program.buffers(), space, Generic.inSpace(address));
    throw warp.fault(
        site.instruction(),
        lane,
        inside
            ? KernelFault.misaligned(site.access(), site.widthBytes(), where)
            : KernelFault.outOfBounds(site.access(), site.widthBytes(), where));
  }

  @Override
  public void run(Warp warp) {
    int mask = warp.active & lanes;
    Value value = warp.registers[place.register()];
    if (value.shape != shape || mask != footprint.mask()) {
      if (!value.shape.shared || mask == 0) {
        runLanes(warp, mask);
        return;
      }
      shape = value.shape;
      footprint = shape.footprint(mask);
    }
    long base = checkedBase(warp, 0);
    if (base == UNSAFE) {
      runLanes(warp, mask);
    } else if (warp.log != null) {
      warp.log.access(index, footprint.pattern(), base);
    }
  }

  /**
   * The first lane's address in the site's space, if all lanes are aligned and lie in the region
   * met last, even {@code reach} bytes further on. The shape and lanes must be those of the last
   * run.
   */
  long checkedBase(Warp warp, long reach) {
    Footprint known = footprint;
    long first = place.generic(warp.registers[place.register()].base + known.first());
    boolean safe =
        !checked
            || (region.holds(first, known.min(), known.max() + reach, width)
                && ((first | known.bits()) & width - 1) == 0);
    return safe ? first - place.window() : UNSAFE;
  }

  /** Whether it is checked, every active lane takes part, and its offset is a small number. */
  boolean isPlain() {
    return checked && lanes == -1 && place.offset() == (int) place.offset();
  }

  Family family() {
    return new Family(
        place.register(), site.space(), site.access().writes(), width, place.offset() & width - 1);
  }

  int register() {
    return place.register();
  }

  long offset() {
    return place.offset();
  }

  int siteIndex() {
    return index;
  }

  LanePattern pattern() {
    return footprint.pattern();
  }

  private void runLanes(Warp warp, int mask) {
    Value value = warp.registers[place.register()];
    long[] offsets = value.shape.offsets;
    long[] addresses = warp.addresses;
    long base = value.base + place.offset();
    long bits = place.bits();
    long start = region.start - place.window();
    long room = region.bytes - width;
    long outside = 0;
    long ored = 0;
    for (int rest = mask; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest) % Shape.LANES;
      long address = base + offsets[lane] & bits;
      addresses[lane] = address;
      outside |= address - start | room - (address - start);
      ored |= address;
    }
    if (checked && (outside < 0 || (ored & width - 1) != 0)) {
      for (int rest = mask; rest != 0; rest &= rest - 1) {
        int lane = Integer.numberOfTrailingZeros(rest);
        region = check(warp, site, lane, addresses[lane] + place.window(), width);
      }
    }
    if (warp.log != null) {
      warp.log.access(index, mask, addresses);
    }
  }
}
