package dev.warpsweep.capture.cpu;

import dev.warpsweep.isa.FloatFormat;
import dev.warpsweep.isa.ptx.MatrixTile;
import dev.warpsweep.isa.ptx.MemorySite;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxType;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Decodes the tensor cores' products, and the moves of their matrices. */
final class MatrixDecoder {
  private static final int[] NONE = {};
  private static final int SIDE = 8;

  private final Emitter out;

  MatrixDecoder(Emitter out) {
    this.out = out;
  }

  /** {@code mma} and {@code wmma.mma}. */
  void product(PtxInstruction at) {
    MatrixTile.Shape shape = MatrixTile.Shape.of(at);
    List<PtxType> types = at.types();
    if (types.size() == 2) {
      types = List.of(types.get(0), PtxType.F16, PtxType.F16, types.get(1));
    }
    if (types.size() != 4 || at.operands().size() != 4) {
      throw Decoder.unknown(at);
    }
    boolean opaque = at.is("wmma");
    Fragment.Order sum = opaque ? Fragment.Order.ROWS : Fragment.Order.SUM;
    Fragment a =
        input(at, 1, types.get(1), shape.m(), shape.k(), opaque ? sum : Fragment.Order.LEFT);
    Fragment b =
        input(at, 2, types.get(2), shape.k(), shape.n(), opaque ? sum : Fragment.Order.RIGHT);
    Fragment c = input(at, 3, types.get(3), shape.m(), shape.n(), sum);
    Fragment d =
        new Fragment(
            out.outs(at, at.operand(0).elements()), types.get(0), shape.m(), shape.n(), sum);
    if (!Stream.of(a, b, c, d).allMatch(Fragment::isComplete)) {
      throw Decoder.unknown(at);
    }
    boolean differs = at.has("xor");
    Width limit = at.has("satfinite") ? Width.S32 : Width.S64;
    FloatFormat format = PtxFloats.format(d.type());
    Op op =
        warp -> {
          double[] left = numbers(a, warp);
          double[] right = numbers(b, warp);
          double[] sums = numbers(c, warp);
          long[] results = new long[sums.length];
          for (int i = 0; i < sums.length; i++) {
            double total = sums[i];
            for (int k = 0; k < shape.k(); k++) {
              double x = left[i / shape.n() * shape.k() + k];
              double y = right[k * shape.n() + i % shape.n()];
              total = differs ? total + Math.abs(x - y) : Math.fma(x, y, total);
            }
            results[i] = d.type().isFloat() ? format.encode(total) : limit.clamp((long) total);
          }
          d.write(warp, results);
        };
    out.add(
        d.registers(),
        Emitter.concat(Emitter.concat(a.registers(), b.registers()), c.registers()),
        () -> op);
  }

  /** {@code movmatrix}. */
  void transpose(PtxInstruction at) {
    Fragment from = square(out.in(at, 1, PtxType.B32), false);
    Fragment to = square(out.out(at, at.operand(0)), true);
    out.add(to.registers(), from.registers(), () -> warp -> to.write(warp, from.read(warp)));
  }

  /** {@code ldmatrix} and {@code stmatrix}: eight lanes give the rows of each matrix. */
  void moveRows(MemorySite site) {
    PtxInstruction at = site.instruction();
    Place place = MemoryDecoder.placeOf(out, site);
    MemoryDecoder.request(out, site, place);
    boolean loads = !site.access().writes();
    int[] registers =
        loads
            ? out.outs(at, at.operand(0).elements())
            : out.ins(at, at.operand(1).elements(), PtxType.B32);
    boolean transposed = at.has("trans");
    Op op =
        warp -> {
          requireWholeWarp(warp, at);
          Arrays.setAll(warp.addresses, lane -> place.generic(warp, lane));
          for (int matrix = 0; matrix < registers.length; matrix++) {
            int firstRow = SIDE * matrix;
            move(
                warp,
                square(registers[matrix], transposed),
                loads,
                i -> Byte.SIZE * (warp.addresses[firstRow + i / SIDE] + i % SIDE * 2L));
          }
        };
    boolean known = at.has("m8n8") && registers.length * SIDE == Integer.bitCount(site.lanes());
    add(
        site,
        place,
        registers,
        out.zero,
        () -> {
          if (!known) {
            throw Decoder.unknown(at);
          }
          return op;
        });
  }

  /** {@code wmma.load} and {@code wmma.store}. */
  void moveTile(MemorySite site) {
    PtxInstruction at = site.instruction();
    MatrixTile tile = MatrixTile.of(at);
    Place place = MemoryDecoder.placeOf(out, site);
    int stride = out.in(at, tile.stride(), PtxType.U32);
    out.addEssential(
        new int[] {place.register(), stride},
        () -> warp -> requestTile(warp, site, tile, place, stride));
    boolean loads = !site.access().writes();
    int[] registers =
        loads
            ? out.outs(at, at.operand(0).elements())
            : out.ins(at, at.operand(1).elements(), tile.type());
    Fragment fragment =
        new Fragment(registers, tile.type(), tile.rows(), tile.columns(), Fragment.Order.ROWS);
    Op op =
        warp -> {
          long start = Byte.SIZE * place.generic(warp, 0);
          long step = Width.U32.extend(warp.registers[stride].lane(0));
          move(
              warp,
              fragment,
              loads,
              i -> {
                int row = i / tile.columns();
                int column = i % tile.columns();
                return start
                    + tile.type().bits()
                        * (tile.rowMajor() ? row * step + column : column * step + row);
              });
        };
    add(site, place, registers, stride, () -> op);
  }

  private void add(MemorySite site, Place place, int[] registers, int stride, Supplier<Op> op) {
    boolean loads = !site.access().writes();
    int[] stored = loads ? NONE : registers;
    out.add(
        loads ? registers : NONE,
        Emitter.concat(stored, place.register(), stride),
        new Step.Touch(site.space(), place.register(), loads, !loads, stored),
        op);
  }

  private static void requestTile(
      Warp warp, MemorySite site, MatrixTile tile, Place place, int stride) {
    requireWholeWarp(warp, site.instruction());
    long start = place.generic(warp, 0);
    long step = Width.U32.extend(warp.registers[stride].lane(0));
    int lines = tile.rowMajor() ? tile.rows() : tile.columns();
    int lineBytes = tile.rows() * tile.columns() / lines * tile.type().bits() / Byte.SIZE;
    for (int line = 0; line < lines; line++) {
      Request.check(warp, site, 0, start + line * step * tile.type().bits() / Byte.SIZE, lineBytes);
    }
    if (warp.log != null) {
      Arrays.fill(warp.addresses, start - place.window() + step);
      warp.addresses[0] = start - place.window();
      warp.log.access(site.index(), warp.active, warp.addresses);
    }
  }

  private static void requireWholeWarp(Warp warp, PtxInstruction at) {
    if (warp.active != -1) {
      throw warp.fault(
          at, warp.firstLane(), "runs " + at.opcode() + " without the rest of its warp");
    }
  }

  /** Loads or stores a matrix, given the address in bits of each element. */
  private static void move(
      Warp warp, Fragment fragment, boolean loads, IntToLongFunction bitAddress) {
    int bytes = fragment.type().bytes();
    long[] elements = loads ? new long[fragment.rows() * fragment.columns()] : fragment.read(warp);
    for (int i = 0; i < elements.length; i++) {
      long bit = bitAddress.applyAsLong(i);
      if (loads) {
        elements[i] = warp.read(bit / Byte.SIZE, 0, bytes) >> bit % Byte.SIZE;
      } else {
        warp.write(bit / Byte.SIZE, 0, bytes, elements[i]);
      }
    }
    if (loads) {
      fragment.write(warp, elements);
    }
  }

  private static Fragment square(int register, boolean transposed) {
    return new Fragment(
        new int[] {register},
        PtxType.B16,
        SIDE,
        SIDE,
        transposed ? Fragment.Order.RIGHT : Fragment.Order.LEFT);
  }

  private Fragment input(
      PtxInstruction at, int operand, PtxType type, int rows, int columns, Fragment.Order order) {
    return new Fragment(
        out.ins(at, at.operand(operand).elements(), type), type, rows, columns, order);
  }

  private static double[] numbers(Fragment fragment, Warp warp) {
    FloatFormat format = PtxFloats.format(fragment.type());
    boolean isFloat = fragment.type().isFloat();
    return Arrays.stream(fragment.read(warp))
        .mapToDouble(bits -> isFloat ? format.decode(bits) : (double) bits)
        .toArray();
  }
}
