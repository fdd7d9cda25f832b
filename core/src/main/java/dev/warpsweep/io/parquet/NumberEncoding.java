package dev.warpsweep.io.parquet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForInteger;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.format.Encoding;

/** The ways in which a page's numbers are laid out before they are compressed. */
enum NumberEncoding {
  PLAIN,
  /** Differences in as few bits as they need, for values with no pattern. */
  PACKED,
  /** The same encoding in whole bytes from one base, so that zstd sees differences that recur. */
  PACKED_IN_BYTES;

  static final int SLAB_BYTES = 1 << 10;
  static final int MAX_SLAB_BYTES = 1 << 20;
  private static final int DELTA_BLOCK_VALUES = 128;
  private static final int DELTA_MINIBLOCKS = 4;

  // Each block's header interrupts a match, so these are large.
  private static final int WIDE_MINIBLOCKS = 8;
  private static final int WIDE_MINIBLOCK_VALUES = 256;

  Encoding encoding() {
    return this == PLAIN ? Encoding.PLAIN : Encoding.DELTA_BINARY_PACKED;
  }

  byte[] bytes(Column values) throws IOException {
    return switch (this) {
      case PLAIN -> plain(values);
      case PACKED -> packed(values);
      case PACKED_IN_BYTES -> packedInBytes(values.longs());
    };
  }

  private static byte[] plain(Column values) {
    int count = values.size();
    Column.Type type = values.field().type();
    if (type == Column.Type.BOOLEAN) {
      byte[] bits = new byte[(count + 7) / 8];
      for (int row = 0; row < count; row++) {
        bits[row / 8] |= (byte) (values.booleans()[row] ? 1 << row % 8 : 0);
      }
      return bits;
    }
    byte[] array = new byte[count * (type == Column.Type.INT ? Integer.BYTES : Long.BYTES)];
    ByteBuffer bytes = ByteBuffer.wrap(array).order(ByteOrder.LITTLE_ENDIAN);
    switch (type) {
      case INT -> bytes.asIntBuffer().put(values.ints());
      case LONG -> bytes.asLongBuffer().put(values.longs());
      default -> bytes.asDoubleBuffer().put(values.doubles());
    }
    return array;
  }

  private static byte[] packed(Column values) throws IOException {
    boolean wide = values.field().type() == Column.Type.LONG;
    HeapByteBufferAllocator heap = HeapByteBufferAllocator.getInstance();
    try (ValuesWriter writer =
        wide
            ? new DeltaBinaryPackingValuesWriterForLong(
                DELTA_BLOCK_VALUES, DELTA_MINIBLOCKS, SLAB_BYTES, MAX_SLAB_BYTES, heap)
            : new DeltaBinaryPackingValuesWriterForInteger(
                DELTA_BLOCK_VALUES, DELTA_MINIBLOCKS, SLAB_BYTES, MAX_SLAB_BYTES, heap)) {
      for (int row = 0; row < values.size(); row++) {
        if (wide) {
          writer.writeLong(values.longs()[row]);
        } else {
          writer.writeInteger(values.ints()[row]);
        }
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      writer.getBytes().writeAllTo(bytes);
      return bytes.toByteArray();
    }
  }

  private static byte[] packedInBytes(long[] values) throws IOException {
    long[] steps = new long[values.length - 1];
    Arrays.setAll(steps, index -> values[index + 1] - values[index]);
    long least = LongStream.of(steps).min().orElse(0);
    long range = LongStream.of(steps).max().orElse(0) - least;
    int width = (Long.SIZE - Long.numberOfLeadingZeros(range) + 7) / 8;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    BytesUtils.writeUnsignedVarInt(WIDE_MINIBLOCKS * WIDE_MINIBLOCK_VALUES, out);
    BytesUtils.writeUnsignedVarInt(WIDE_MINIBLOCKS, out);
    BytesUtils.writeUnsignedVarInt(values.length, out);
    BytesUtils.writeZigZagVarLong(values[0], out);
    byte[] widths = new byte[WIDE_MINIBLOCKS];
    Arrays.fill(widths, (byte) (8 * width));
    for (int from = 0; from < steps.length; from += WIDE_MINIBLOCK_VALUES) {
      if (from % (WIDE_MINIBLOCKS * WIDE_MINIBLOCK_VALUES) == 0) {
        BytesUtils.writeZigZagVarLong(least, out);
        out.write(widths);
      }
      byte[] miniblock = new byte[WIDE_MINIBLOCK_VALUES * width];
      for (int index = 0; index < Math.min(WIDE_MINIBLOCK_VALUES, steps.length - from); index++) {
        for (int part = 0; part < width; part++) {
          miniblock[index * width + part] = (byte) ((steps[from + index] - least) >>> (8 * part));
        }
      }
      out.write(miniblock);
    }
    return out.toByteArray();
  }
}
