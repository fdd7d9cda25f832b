package dev.warpsweep.capture.execute.decode;

import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.Generic;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The special registers whose value follows from where a thread is in the grid. */
public enum SpecialRegister {
  TID_X("SR_TID.X"),
  TID_Y("SR_TID.Y"),
  TID_Z("SR_TID.Z"),
  CTAID_X("SR_CTAID.X"),
  CTAID_Y("SR_CTAID.Y"),
  CTAID_Z("SR_CTAID.Z"),
  LANE("SR_LANEID"),
  EQUAL_MASK("SR_EQMASK"),
  LESS_MASK("SR_LTMASK"),
  LESS_OR_EQUAL_MASK("SR_LEMASK"),
  GREATER_MASK("SR_GTMASK"),
  GREATER_OR_EQUAL_MASK("SR_GEMASK"),
  /** The lane in the low byte, and the warp in the next. */
  VIRTUAL_ID("SR_VIRTID"),
  SM("SR_VIRTUALSMID"),
  /**
   * {@code SR_CgaSize} is not 0 only where the GPU chose between two sizes of cluster. Under -G a
   * function traps if its stack lies below {@code SR_LMEMHIOFF}; the executor finds that itself.
   */
  ZERO("SR_(CgaSize|SWINLO|LWINLO|LMEMHIOFF)"),
  SHARED_WINDOW("SR_SWINHI"),
  LOCAL_WINDOW("SR_LWINHI");

  /** A regular expression. */
  private final String names;

  SpecialRegister(String names) {
    this.names = names;
  }

  static Optional<SpecialRegister> named(String name) {
    return Stream.of(values()).filter(each -> name.matches(each.names)).findAny();
  }

  /** The dimension of the grid whose index it is; -1 if it is none. */
  public int gridDimension() {
    return List.of(CTAID_X, CTAID_Y, CTAID_Z).indexOf(this);
  }

  public boolean differsBetweenBlocks() {
    return this == SM || gridDimension() >= 0;
  }

  /** Its value in a thread, given by its linear index in a block of some shape. */
  public int of(int thread, Dim3 shape, long block, Dim3 grid, int sms) {
    int own = 1 << (thread % Lanes.COUNT);
    return switch (this) {
      case TID_X -> thread % shape.x();
      case TID_Y -> thread / shape.x() % shape.y();
      case TID_Z -> thread / shape.x() / shape.y();
      case CTAID_X -> (int) (block % grid.x());
      case CTAID_Y -> (int) (block / grid.x() % grid.y());
      case CTAID_Z -> (int) (block / grid.x() / grid.y());
      case LANE -> thread % Lanes.COUNT;
      case EQUAL_MASK -> own;
      case LESS_MASK -> own - 1;
      case LESS_OR_EQUAL_MASK -> own | (own - 1);
      case GREATER_MASK -> ~(own | (own - 1));
      case GREATER_OR_EQUAL_MASK -> -own;
      case VIRTUAL_ID -> ((thread / Lanes.COUNT) << Byte.SIZE) | (thread % Lanes.COUNT);
      case SM -> (int) (block % sms);
      case ZERO -> 0;
      case SHARED_WINDOW -> (int) (Generic.SHARED_WINDOW >> Integer.SIZE);
      case LOCAL_WINDOW -> (int) (Generic.LOCAL_WINDOW >> Integer.SIZE);
    };
  }
}
