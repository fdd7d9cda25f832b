package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.state.WarpState;

/** Loads, stores and atomics. */
public final class DataMoves {
  private static final int MATRIX_ROWS = 8;

  private DataMoves() {}

  /** Loads a word into each of some registers, or a byte or two into one. */
  public static final class Load extends DataMove {
    private final int bytes;
    private final int signShift;

    public Load(MemoryRequest request, int[] results, boolean signed) {
      super(request, null, NONE, results);
      bytes = Math.min(Integer.BYTES, request.memory.widthBytes());
      signShift = signed ? Integer.SIZE - bytes * Byte.SIZE : 0;
    }

    @Override
    public void derive(WarpState warp, int lanes) {
      for (int variable : reads) {
        warp.launch.box.close(
            warp.strides.dimensionsOf(variable, lanes) & ~warp.launch.standInDimensions);
      }
      for (int variable : writes) {
        warp.strides.clear(variable, written(warp, lanes));
      }
    }

    @Override
    void move(WarpState warp, int lanes) {
      for (int word = 0; word < writes.length; word++) {
        int[] out = warp.rows[writes[word]];
        for (int left = lanes; left != 0; left &= left - 1) {
          int lane = Lanes.first(left);
          int value = warp.read(warp.addresses[lane] + (long) word * Integer.BYTES, lane, bytes);
          out[lane] = (value << signShift) >> signShift;
        }
      }
    }
  }

  /** Stores the words of some registers, or a byte or two of one. */
  public static final class Store extends DataMove {
    private final int bytes;
    private final int words;

    public Store(MemoryRequest request, int[] data) {
      super(null, request, data);
      bytes = Math.min(Integer.BYTES, request.memory.widthBytes());
      words = data.length;
    }

    @Override
    void move(WarpState warp, int lanes) {
      for (int word = 0; word < words; word++) {
        int[] values = warp.rows[reads[word]];
        for (int left = lanes; left != 0; left &= left - 1) {
          int lane = Lanes.first(left);
          warp.write(warp.addresses[lane] + (long) word * Integer.BYTES, lane, bytes, values[lane]);
        }
      }
    }
  }

  /** Updates memory lane after lane, in elements of up to eight bytes, and gives the old values. */
  public static final class Atomic extends DataMove {
    /** Whether it steps a counter, as a queue's ticket does. */
    public final boolean counts;

    private final int bytes;
    private final int elementWords;
    private final LaneFormula.Definition update;

    /**
     * Takes a word of {@code first} and {@code second} for each of {@code results}.
     *
     * @param update gives an element's new value from its old one and the two operands
     */
    public Atomic(
        MemoryRequest request,
        int[] results,
        int[] first,
        int[] second,
        int elementWords,
        LaneFormula.Definition update,
        boolean counts) {
      super(request, request, joined(first, second), results);
      bytes = Math.min(Integer.BYTES, request.memory.widthBytes());
      this.elementWords = elementWords;
      this.update = update;
      this.counts = counts;
    }

    @Override
    void move(WarpState warp, int lanes) {
      for (int left = lanes; left != 0; left &= left - 1) {
        for (int word = 0; word < writes.length; word += elementWords) {
          update(warp, Lanes.first(left), word);
        }
      }
    }

    private void update(WarpState warp, int lane, int firstWord) {
      long address = warp.addresses[lane] + (long) firstWord * Integer.BYTES;
      long old = 0;
      long first = 0;
      long second = 0;
      for (int word = 0; word < elementWords; word++) {
        int shift = word * Integer.SIZE;
        old |=
            Integer.toUnsignedLong(warp.read(address + (long) word * Integer.BYTES, lane, bytes))
                << shift;
        first |= Integer.toUnsignedLong(warp.rows[reads[firstWord + word]][lane]) << shift;
        second |=
            Integer.toUnsignedLong(warp.rows[reads[writes.length + firstWord + word]][lane])
                << shift;
      }
      long updated = update.apply(old, first, second);
      for (int word = 0; word < elementWords; word++) {
        int shift = word * Integer.SIZE;
        warp.write(address + (long) word * Integer.BYTES, lane, bytes, (int) (updated >> shift));
        warp.rows[writes[firstWord + word]][lane] = (int) (old >> shift);
      }
    }
  }

  /**
   * The copy of a {@code cp.async}. It follows the shared request, which follows the global one.
   */
  public static final class AsyncCopy extends DataMove {
    private final MemoryRequest.Form from;
    private final int bytes;
    private final int reading;

    /** Lanes in which the literal {@code reading} is false write only zeros. */
    public AsyncCopy(
        MemoryRequest global, MemoryRequest.Form from, MemoryRequest shared, int reading) {
      super(global, shared, new int[] {reading >> 1});
      this.from = from;
      this.reading = reading;
      bytes = shared.memory.widthBytes();
    }

    @Override
    void move(WarpState warp, int lanes) {
      for (int left = lanes; left != 0; left &= left - 1) {
        int lane = Lanes.first(left);
        long named =
            LaneFormula.joined(warp.rows[from.low()][lane], warp.rows[from.high()][lane])
                + from.offset();
        long address = named & from.addressMask();
        long copied = (warp.truth(reading) & (1 << lane)) == 0 ? 0 : bytes - (named - address);
        for (int at = 0; at < bytes; at++) {
          warp.write(
              warp.addresses[lane] + at,
              lane,
              1,
              at < copied ? warp.read(address + at, lane, 1) : 0);
        }
      }
    }
  }

  /**
   * Moves 8x8 matrices of 16-bit elements. Eight lanes name each one's rows; each lane holds two.
   */
  public static final class MatrixMove extends DataMove {
    private final int[] registers;
    private final boolean transposed;

    public MatrixMove(MemoryRequest request, int[] registers, boolean transposed) {
      super(
          request.store == null ? request : null,
          request.store == null ? null : request,
          request.store == null ? NONE : registers,
          request.store == null ? registers : NONE);
      this.registers = registers;
      this.transposed = transposed;
    }

    @Override
    void move(WarpState warp, int lanes) {
      for (int matrix = 0; matrix < registers.length; matrix++) {
        int[] words = warp.rows[registers[matrix]];
        for (int lane = 0; lane < Lanes.COUNT; lane++) {
          long low = addressOf(warp, matrix, lane / 4, lane % 4 * 2);
          long high = addressOf(warp, matrix, lane / 4, lane % 4 * 2 + 1);
          if (target == null) {
            words[lane] =
                warp.read(low, lane, Short.BYTES)
                    | (warp.read(high, lane, Short.BYTES) << Short.SIZE);
          } else {
            warp.write(low, lane, Short.BYTES, words[lane]);
            warp.write(high, lane, Short.BYTES, words[lane] >> Short.SIZE);
          }
        }
      }
    }

    private long addressOf(WarpState warp, int matrix, int row, int column) {
      return warp.addresses[matrix * MATRIX_ROWS + (transposed ? column : row)]
          + (long) (transposed ? row : column) * Short.BYTES;
    }
  }
}
