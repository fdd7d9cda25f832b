package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.isa.ptx.MatrixTile;
import dev.warpsweep.isa.ptx.MemorySite;
import dev.warpsweep.isa.sass.MemoryOperation;
import dev.warpsweep.isa.sass.Opcode;
import dev.warpsweep.isa.sass.Operation;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.LanePattern;
import java.util.Objects;

/**
 * How a {@code wmma} load or store falls into machine accesses. The tile is cut into units of eight
 * rows in memory; four lanes share a row of a unit, or one lane names it for {@code LDSM}.
 */
final class Tiles {
  private static final int UNIT_ROWS = 8;
  private static final int LANES_PER_ROW = 4;

  private Tiles() {}

  /** How many units one instruction moves. */
  static int unitsOf(Operation operation) {
    return Opcode.of(operation.opcode()).matrices();
  }

  static int pieces(MemorySite site, MemoryOperation memory, int units) {
    MatrixTile tile = Objects.requireNonNull(site.tile());
    int tileBytes = tile.rows() * tile.columns() * site.widthBytes();
    int unitBytes = UNIT_ROWS * rowBytes(memory.access(), memory.widthBytes());
    return Math.max(1, tileBytes / (unitBytes * units));
  }

  /** Turns a logged tile into the addresses of one piece, and returns the lanes that have one. */
  static int expand(Binding binding, long[] lanes) {
    MemorySite site = binding.source();
    MatrixTile tile = Objects.requireNonNull(site.tile());
    int unitsDown = Math.max(1, (tile.rowMajor() ? tile.rows() : tile.columns()) / UNIT_ROWS);
    long base = lanes[0];
    long pitchBytes = (lanes[1] - base) * site.widthBytes();
    int widthBytes = binding.site().widthBytes();
    int rowBytes = rowBytes(binding.site().access(), widthBytes);
    int units = (int) binding.offset();
    int count = 0;
    for (int unit = binding.piece() * units; unit < (binding.piece() + 1) * units; unit++) {
      long corner =
          base + pitchBytes * UNIT_ROWS * (unit % unitsDown) + (long) unit / unitsDown * rowBytes;
      for (int row = 0; row < UNIT_ROWS && count < LanePattern.LANES; row++) {
        for (int column = 0; column < rowBytes; column += widthBytes) {
          lanes[count++] = corner + row * pitchBytes + column;
        }
      }
    }
    return (int) ((1L << count) - 1);
  }

  private static int rowBytes(Access access, int widthBytes) {
    boolean matrix = access == Access.MATRIX_LOAD || access == Access.MATRIX_STORE;
    return matrix ? widthBytes : LANES_PER_ROW * widthBytes;
  }
}
