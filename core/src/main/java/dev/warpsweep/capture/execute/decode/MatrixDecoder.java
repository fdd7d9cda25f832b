package dev.warpsweep.capture.execute.decode;

import static dev.warpsweep.capture.execute.decode.Expansion.require;

import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.operation.LaneFormula;
import dev.warpsweep.capture.execute.operation.WarpAction;
import dev.warpsweep.capture.execute.state.WarpState;
import dev.warpsweep.isa.FloatFormat;
import dev.warpsweep.isa.sass.SassOperand;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The dense matrix products of one warp: D = A * B + C, with A of m rows and k columns and B of
 * eight columns. Each group of four lanes holds a row of A and of C, and a column of B.
 */
final class MatrixDecoder {
  private static final Pattern SHAPE = Pattern.compile("(16|8)x?8x?(\\d{1,2})");
  private static final int COLUMNS = 8;
  private static final int GROUP_LANES = 4;

  private final Expansion out;

  /** A type of element. An integer has no format. */
  private record Element(int bits, @Nullable FloatFormat format, boolean signed) {
    static Element named(String name) {
      if (name.matches("[SU]\\d+")) {
        return new Element(Integer.parseInt(name.substring(1)), null, name.startsWith("S"));
      }
      FloatFormat format = ConversionDecoder.formatNamed(name);
      return new Element(ConversionDecoder.bitsOf(format), format, true);
    }

    /** Element {@code index} of those that a lane holds in some registers. */
    double read(WarpState warp, int[] registers, int lane, int index) {
      int word = index * bits / Integer.SIZE;
      long number =
          LaneFormula.joined(
              warp.rows[registers[word]][lane],
              bits == Long.SIZE ? warp.rows[registers[word + 1]][lane] : 0);
      long own =
          BitDecoder.field(number, index * bits % Integer.SIZE, bits, signed && format == null);
      return format == null ? (double) own : format.decode(own);
    }

    void write(WarpState warp, int[] registers, int lane, int index, double value) {
      long own = format == null ? (long) value : format.encode(value);
      int word = index * bits / Integer.SIZE;
      int shift = index * bits % Integer.SIZE;
      int[] row = warp.rows[registers[word]];
      row[lane] = (shift == 0 ? 0 : row[lane]) | (int) (own << shift);
      if (bits == Long.SIZE) {
        warp.rows[registers[word + 1]][lane] = (int) (own >> Integer.SIZE);
      }
    }
  }

  MatrixDecoder(Expansion out) {
    this.out = out;
  }

  /** The types are those that hold where the modifiers name none. */
  void product(String sumType, String factorType) {
    Matcher shape =
        out.opcode.modifiers().stream()
            .map(SHAPE::matcher)
            .filter(Matcher::matches)
            .findAny()
            .orElseThrow(Expansion.NotUnderstood::new);
    out.take(shape.group());
    int rows = Integer.parseInt(shape.group(1));
    int depth = Integer.parseInt(shape.group(2));
    Element sum = take(sumType, "F16", "F32");
    String[] factorTypes = {"BF16", "TF32", "E4M3", "E5M2", "S8", "U8", "S4", "U4"};
    Element ofA = take(factorType, factorTypes);
    Element ofB = ofA.bits <= Byte.SIZE ? take(factorType, factorTypes) : ofA;
    int together = Math.max(1, Integer.SIZE / ofA.bits);
    require(depth % (GROUP_LANES * together) == 0);
    SassOperand destination = out.next();
    int[] a = fragment(rows * depth, ofA);
    int[] b = fragment(depth * COLUMNS, ofB);
    int[] c = fragment(rows * COLUMNS, sum);
    int[] d = IntStream.range(0, c.length).map(unused -> out.temporary()).toArray();
    WarpAction.Body body =
        (warp, lanes) -> {
          double[][] left = new double[rows][depth];
          double[][] right = new double[COLUMNS][depth];
          for (int k = 0; k < depth; k++) {
            int inGroup = k / together % GROUP_LANES;
            int piece = k / (together * GROUP_LANES);
            for (int row = 0; row < rows; row++) {
              int index = (piece * (rows / COLUMNS) + row / COLUMNS) * together + k % together;
              left[row][k] = ofA.read(warp, a, row % COLUMNS * GROUP_LANES + inGroup, index);
            }
            for (int column = 0; column < COLUMNS; column++) {
              right[column][k] =
                  ofB.read(
                      warp, b, column * GROUP_LANES + inGroup, piece * together + k % together);
            }
          }
          for (int row = 0; row < rows; row++) {
            for (int column = 0; column < COLUMNS; column++) {
              int lane = row % COLUMNS * GROUP_LANES + column / 2;
              int index = row / COLUMNS * 2 + column % 2;
              double total = sum.read(warp, c, lane, index);
              for (int k = 0; k < depth; k++) {
                total = Math.fma(left[row][k], right[column][k], total);
              }
              sum.write(warp, d, lane, index, total);
            }
          }
        };
    out.add(
        new WarpAction(
            WarpAction.Kind.PURE,
            Stream.of(a, b, c).flatMapToInt(Arrays::stream).toArray(),
            d,
            body));
    out.result(destination, d);
  }

  private Element take(String otherwise, String... names) {
    String name = out.takeOneOf(names);
    return Element.named(name.isEmpty() ? otherwise : name);
  }

  private int[] fragment(int elements, Element type) {
    SassOperand operand = out.next();
    require(!operand.negated() && !operand.absolute());
    return out.words(operand, elements * type.bits / (Lanes.COUNT * Integer.SIZE));
  }
}
