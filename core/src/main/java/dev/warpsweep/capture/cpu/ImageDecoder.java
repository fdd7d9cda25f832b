package dev.warpsweep.capture.cpu;

import dev.warpsweep.capture.program.KernelFault;
import dev.warpsweep.capture.program.Texels;
import dev.warpsweep.isa.ptx.MemorySite;
import dev.warpsweep.isa.ptx.Operand;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxType;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Space;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Decodes the instructions on textures and surfaces. */
final class ImageDecoder {
  private static final int[] NONE = {};
  private static final Formula TEXEL =
      Formula.of(
              "texel",
              Width.S32,
              (coordinate, axis, unused) -> Texels.packed(axis, (int) coordinate))
          .withB(Width.S64);

  /** The corners of a footprint in the order in which {@code tld4} returns them. */
  private static final int[] GATHERED = {2, 3, 1, 0};

  /** One of a lane's results, given its image and coordinates. */
  private interface Result {
    long of(Warp warp, int lane, ImageView view, int[] coordinates, int index);
  }

  private final Emitter out;
  private final PtxInstruction at;
  private final int handle;
  private final int[] coordinates;

  ImageDecoder(Emitter out, PtxInstruction at) {
    this.out = out;
    this.at = at;
    Operand.Address address = at.address(at.hasResult() ? 1 : 0);
    handle = out.in(at, address.base(), PtxType.U64);
    PtxType type = at.types().size() > 1 ? at.type(1) : PtxType.S32;
    int dimensions = at.opcode().endsWith("q") ? 0 : Texels.dimensions(at);
    coordinates = out.ins(at, address.coordinates().stream().limit(dimensions).toList(), type);
  }

  /** {@code txq} and {@code suq}. */
  void query() {
    int axis =
        List.of("width", "height", "depth")
            .indexOf(at.modifiers().isEmpty() ? "" : at.modifiers().get(0));
    if (axis < 0) {
      throw Decoder.unknown(at);
    }
    int[] results = {out.out(at, at.operand(0))};
    out.add(
        results,
        new int[] {handle},
        () -> eachLane(results, (warp, lane, view, unused, i) -> view.extent(axis)));
  }

  void access(MemorySite site) {
    request(site);
    int[] reads = Emitter.concat(coordinates, handle);
    if (at.has("trap")) {
      out.addEssential(
          reads,
          () ->
              eachLane(
                  new int[] {Registers.NONE},
                  (warp, lane, view, place, i) -> checkInside(site, warp, lane, view, place)));
    }
    boolean writes = site.access().writes();
    PtxType type = at.type(0);
    List<Operand> data =
        at.operand(writes ? 1 : 0).flatten().filter(o -> !(o instanceof Operand.Group)).toList();
    int[] results = writes ? NONE : out.outs(at, data);
    int[] values = writes ? out.ins(at, data, type) : NONE;
    out.add(
        results,
        Emitter.concat(reads, values),
        new Step.Touch(Space.TEXTURE, handle, site.access() != Access.STORE, writes, values),
        () -> {
          if (at.is("sured")
              || at.has("p")
              || type.isPacked()
              || data.size() != at.vectorLength()) {
            throw Decoder.unknown(at);
          }
          int[] slots =
              writes ? Arrays.stream(values).map(unused -> Registers.NONE).toArray() : results;
          return eachLane(slots, site.isSurface() ? surfaceMove(values) : fetch());
        });
  }

  /** Packs the texels by ordinary formulas, so that a fetch costs no more than other requests. */
  private void request(MemorySite site) {
    int[] constants = out.oncePerBlock(handle, at.name(), this::describe);
    int packed = constants[ImageView.ORIGIN];
    for (int axis = 0; axis < coordinates.length; axis++) {
      int part = out.calculate(TEXEL, Long.SIZE, coordinates[axis], constants[axis]);
      packed = out.calculate(IntegerFormulas.ADD, Long.SIZE, part, packed);
    }
    MemoryDecoder.request(out, site, Place.of(packed, 0, Space.TEXTURE));
  }

  private int[] describe() {
    int[] constants =
        IntStream.range(0, ImageView.ORIGIN + 1).map(i -> out.temporary(Long.SIZE)).toArray();
    out.add(constants, new int[] {handle}, () -> describeInto(constants));
    return constants;
  }

  private Op describeInto(int[] constants) {
    ImageView.Finder finder = new ImageView.Finder(at, handle);
    Op eachLane = eachLane(constants, (warp, lane, view, unused, i) -> view.constants[i]);
    return warp -> {
      if (warp.registers[handle].shape != Shape.UNIFORM) {
        eachLane.run(warp);
        return;
      }
      long[] values = finder.of(warp, warp.firstLane()).constants;
      for (int i = 0; i < constants.length; i++) {
        warp.registers[constants[i]].assign(values[i], Shape.UNIFORM, 0);
      }
    };
  }

  private Result fetch() {
    PtxType type = at.type(0);
    if (at.is("tld4")) {
      int channel = at.has("r") ? 0 : at.has("g") ? 1 : at.has("b") ? 2 : 3;
      return (warp, lane, view, place, i) ->
          view.bitsOf(view.corner(warp, view.texelAt(place), GATHERED[i], channel), type);
    }
    return (warp, lane, view, place, i) -> view.bitsOf(view.filtered(warp, place, i), type);
  }

  private Result surfaceMove(int[] values) {
    int bytes = at.type(0).bytes();
    Width width = Width.of(at.type(0));
    return (warp, lane, view, place, i) -> {
      long texel = view.addressOf(view.texelAt(place));
      long address = texel + (place[0] & view.texelBytes() - 1) + (long) i * bytes & -bytes;
      if (texel != 0 && values.length > 0) {
        warp.write(address, lane, bytes, warp.registers[values[i]].lane(lane));
      }
      return texel == 0 ? 0 : width.extend(warp.read(address, lane, bytes));
    };
  }

  private long checkInside(MemorySite site, Warp warp, int lane, ImageView view, int[] place) {
    int[] texel = view.texelAt(place);
    if (view.addressOf(texel) == 0) {
      String where =
          "texel (" + texel[0] + "," + texel[1] + "," + texel[2] + ") of '" + view.name() + "'";
      throw warp.fault(at, lane, KernelFault.outOfBounds(site.access(), site.widthBytes(), where));
    }
    return 0;
  }

  /** Runs a rule for each result, which may be {@link Registers#NONE}, in each active lane. */
  private Op eachLane(int[] results, Result rule) {
    ImageView.Finder finder = new ImageView.Finder(at, handle);
    long[][] values = new long[results.length][Shape.LANES];
    int[] place = new int[3];
    return warp -> {
      for (int rest = warp.active; rest != 0; rest &= rest - 1) {
        int lane = Integer.numberOfTrailingZeros(rest);
        for (int axis = 0; axis < coordinates.length; axis++) {
          place[axis] = (int) warp.registers[coordinates[axis]].lane(lane);
        }
        for (int i = 0; i < results.length; i++) {
          values[i][lane] = rule.of(warp, lane, finder.of(warp, lane), place, i);
        }
      }
      for (int i = 0; i < results.length && results[i] != Registers.NONE; i++) {
        System.arraycopy(values[i], 0, warp.scratch.offsets, 0, Shape.LANES);
        warp.setLanes(results[i], warp.scratch);
      }
    };
  }
}
