package dev.warpsweep.isa.sass;

import dev.warpsweep.trace.LanePattern;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One {@code wgmma}: 64 rows of A times {@code columns} of B, over 32 bytes of A's rows. Each of
 * the four warps of a warpgroup executes it, for 16 of the rows.
 *
 * @param depth the elements that it sums over
 * @param isSparse whether A has two elements in each four, so that B is twice as deep
 * @param hasAInRegisters a trace says so with the modifier {@code RA}
 */
public record WarpgroupProduct(
    int columns, int depth, boolean isSparse, boolean hasAInRegisters, boolean isFloat) {
  public static final int WARPS = 4;

  private static final int ROWS = 64;
  private static final int ROW_BYTES = 32;
  private static final int WAVEFRONT_BYTES = 128;
  private static final Pattern SHAPE = Pattern.compile("\\.64x(\\d{1,3})x(\\d{1,3})\\b");

  static boolean isNamedBy(Mnemonic mnemonic) {
    return mnemonic.name().endsWith("GMMA");
  }

  /** Empty for any other instruction. */
  public static Optional<WarpgroupProduct> of(Opcode opcode) {
    if (!isNamedBy(opcode.mnemonic())) {
      return Optional.empty();
    }
    Matcher shape = SHAPE.matcher(opcode.toString());
    return shape.find()
        ? Optional.of(
            new WarpgroupProduct(
                Integer.parseInt(shape.group(1)),
                Integer.parseInt(shape.group(2)),
                opcode.has("SP"),
                opcode.has("RA"),
                opcode.is(Mnemonic.HGMMA) || opcode.is(Mnemonic.QGMMA)))
        : Optional.empty();
  }

  /** The multiply-adds of halves that would hold the tensor cores as long, for all four warps. */
  public int halfFmas() {
    return ROWS * columns * ROW_BYTES / 2;
  }

  /** The passes through shared memory that read its operands, for all four warps. */
  public int sharedWavefronts() {
    return ((isSparse ? 2 : 1) * columns + (hasAInRegisters ? 0 : ROWS))
        * ROW_BYTES
        / WAVEFRONT_BYTES;
  }

  public int flopsPerLane() {
    return isFloat ? 2 * ROWS * columns * depth / (WARPS * LanePattern.LANES) : 0;
  }
}
