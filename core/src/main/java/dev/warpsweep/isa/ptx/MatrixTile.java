package dev.warpsweep.isa.ptx;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The tile that a {@code wmma.load} or {@code wmma.store} moves.
 *
 * @param matrix 'a', 'b', or 'c' for an accumulator
 * @param stride elements from one row to the next, or from one column if not {@code rowMajor}
 */
public record MatrixTile(
    char matrix, int rows, int columns, boolean rowMajor, PtxType type, Operand stride) {

  /** The extents of a product: an m x k matrix times a k x n one. */
  public record Shape(int m, int n, int k) {
    private static final Pattern MODIFIER = Pattern.compile("m(\\d{1,3})n(\\d{1,3})k(\\d{1,3})");

    public static Shape of(PtxInstruction instruction) {
      Matcher shape = MODIFIER.matcher(instruction.name());
      if (!shape.find()) {
        throw instruction.error("lacks a shape, expected one such as .m16n16k16");
      }
      return new Shape(
          Integer.parseInt(shape.group(1)),
          Integer.parseInt(shape.group(2)),
          Integer.parseInt(shape.group(3)));
    }
  }

  public static MatrixTile of(PtxInstruction instruction) {
    Shape shape = Shape.of(instruction);
    char matrix = instruction.has("a") ? 'a' : instruction.has("b") ? 'b' : 'c';
    int rows = matrix == 'b' ? shape.k : shape.m;
    int columns = matrix == 'a' ? shape.k : shape.n;
    boolean rowMajor = instruction.has("row");
    Operand stride =
        instruction.operands().size() > 2
            ? instruction.operand(2)
            : Operand.Immediate.of(rowMajor ? columns : rows);
    return new MatrixTile(matrix, rows, columns, rowMajor, instruction.type(0), stride);
  }
}
