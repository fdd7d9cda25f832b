package dev.warpsweep.io.parquet;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;

/**
 * One column of one row group as compressed pages, ready for a {@link TableWriter}. Encoding is the
 * costly part of writing, and any thread may do it.
 */
public final class EncodedColumn {
  /** Keeps a page of longs within a core's L2 cache while it is decoded. */
  static final int PAGE_ROWS = 1 << 17;

  private static final int ZSTD_LEVEL = 3;
  private static final int TRIAL_ROWS = 1 << 14;

  final Column.Field field;
  final int rows;
  final Set<Encoding> encodings = EnumSet.noneOf(Encoding.class);
  final ByteArrayOutputStream pages = new ByteArrayOutputStream();
  int dictionaryBytes;
  long uncompressedBytes;

  private record Body(NumberEncoding layout, Encoding encoding, int rawBytes, byte[] compressed) {
    static Body of(NumberEncoding layout, byte[] levels, Column values) throws IOException {
      return of(layout, layout.encoding(), levels, layout.bytes(values));
    }

    static Body of(Encoding encoding, byte[] levels, byte[] values) {
      return of(NumberEncoding.PLAIN, encoding, levels, values);
    }

    private static Body of(NumberEncoding layout, Encoding encoding, byte[] levels, byte[] values) {
      byte[] raw = values;
      if (levels.length > 0) {
        raw = ByteBuffer.allocate(levels.length + values.length).put(levels).put(values).array();
      }
      return new Body(layout, encoding, raw.length, Zstd.compress(raw, ZSTD_LEVEL));
    }
  }

  private EncodedColumn(Column.Field field, int rows) {
    this.field = field;
    this.rows = rows;
  }

  /**
   * Text gets a dictionary. Integers are plain, or bit-packed differences where that is smaller.
   */
  public static EncodedColumn of(Column column) {
    EncodedColumn encoded = new EncodedColumn(column.field(), column.size());
    try {
      Map<String, Integer> dictionary = encoded.writeDictionary(column);
      NumberEncoding layout = NumberEncoding.PLAIN;
      for (int from = 0; from < column.size(); from += PAGE_ROWS) {
        int to = Math.min(column.size(), from + PAGE_ROWS);
        Body body = body(column, from, to, dictionary, layout);
        encoded.writeData(to - from, body);
        layout = body.layout;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return encoded;
  }

  /** One int in every row, as a single run: its cost does not grow with the rows. */
  public static EncodedColumn constant(String name, int value, int rows) {
    EncodedColumn encoded = new EncodedColumn(new Column.Field(name, Column.Type.INT, false), rows);
    try {
      encoded.writeDictionary(1, BytesUtils.intToBytes(value));
      ByteArrayOutputStream run = new ByteArrayOutputStream();
      run.write(1); // The width of an index in bits.
      BytesUtils.writeUnsignedVarInt(rows << 1, run);
      run.write(0);
      encoded.writeData(rows, Body.of(Encoding.RLE_DICTIONARY, new byte[0], run.toByteArray()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return encoded;
  }

  public int rows() {
    return rows;
  }

  /** Once a page of integers is packed, the rest follow it, since trying each layout is costly. */
  private static Body body(
      Column column, int from, int to, Map<String, Integer> dictionary, NumberEncoding last)
      throws IOException {
    byte[] levels = new byte[0];
    if (column.field().optional()) {
      byte[] runs = runs(1, to - from, row -> column.isNull(from + row) ? 0 : 1);
      levels = littleEndian(Integer.BYTES + runs.length).putInt(runs.length).put(runs).array();
    }
    Column values = column.present(from, to);
    Column.Type type = column.field().type();
    if (type == Column.Type.TEXT) {
      int bits = Math.max(1, BytesUtils.getWidthFromMaxInt(Math.max(0, dictionary.size() - 1)));
      byte[] runs =
          runs(bits, values.size(), row -> dictionary.getOrDefault(values.texts()[row], 0));
      byte[] indices = littleEndian(1 + runs.length).put((byte) bits).put(runs).array();
      return Body.of(Encoding.RLE_DICTIONARY, levels, indices);
    }
    boolean integers = type == Column.Type.INT || type == Column.Type.LONG;
    return integers && last == NumberEncoding.PLAIN
        ? smallest(values, levels)
        : Body.of(last, levels, values);
  }

  /** Plain pages decode at memory speed, so they stay unless they are both large and larger. */
  private static Body smallest(Column values, byte[] levels) throws IOException {
    if (values.size() > 2 * TRIAL_ROWS) {
      // Where the start shows no pattern, it can speak for the page, which is costly to try whole.
      Column start = values.present(0, TRIAL_ROWS);
      Body trial = Body.of(NumberEncoding.PLAIN, levels, start);
      if (trial.compressed.length > TRIAL_ROWS / 2) {
        return Body.of(improve(trial, levels, start).layout, levels, values);
      }
    }
    Body plain = Body.of(NumberEncoding.PLAIN, levels, values);
    return plain.compressed.length <= 64 + values.size() / 16
        ? plain
        : improve(plain, levels, values);
  }

  private static Body improve(Body plain, byte[] levels, Column values) throws IOException {
    Body best = plain;
    for (NumberEncoding layout : List.of(NumberEncoding.PACKED, NumberEncoding.PACKED_IN_BYTES)) {
      if (layout == NumberEncoding.PACKED || values.field().type() == Column.Type.LONG) {
        Body other = Body.of(layout, levels, values);
        best = other.compressed.length < 0.95 * best.compressed.length ? other : best;
      }
    }
    return best;
  }

  private static byte[] runs(int bits, int count, IntUnaryOperator value) throws IOException {
    try (RunLengthBitPackingHybridEncoder encoder =
        new RunLengthBitPackingHybridEncoder(
            bits,
            NumberEncoding.SLAB_BYTES,
            NumberEncoding.MAX_SLAB_BYTES,
            HeapByteBufferAllocator.getInstance())) {
      for (int row = 0; row < count; row++) {
        encoder.writeInt(value.applyAsInt(row));
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      encoder.toBytes().writeAllTo(bytes);
      return bytes.toByteArray();
    }
  }

  private Map<String, Integer> writeDictionary(Column column) throws IOException {
    Map<String, Integer> ids = new HashMap<>();
    if (field.type() == Column.Type.TEXT) {
      ByteArrayOutputStream entries = new ByteArrayOutputStream();
      for (int row = 0; row < rows; row++) {
        if (!column.isNull(row) && !ids.containsKey(column.texts()[row])) {
          ids.put(column.texts()[row], ids.size());
          byte[] text = column.texts()[row].getBytes(StandardCharsets.UTF_8);
          entries.write(BytesUtils.intToBytes(text.length));
          entries.write(text);
        }
      }
      writeDictionary(ids.size(), entries.toByteArray());
    }
    return ids;
  }

  private void writeDictionary(int size, byte[] entries) throws IOException {
    PageHeader header = new PageHeader().setType(PageType.DICTIONARY_PAGE);
    header.setDictionary_page_header(new DictionaryPageHeader(size, Encoding.PLAIN));
    write(header, Body.of(Encoding.PLAIN, new byte[0], entries));
    dictionaryBytes = pages.size();
  }

  private void writeData(int count, Body body) throws IOException {
    PageHeader header = new PageHeader().setType(PageType.DATA_PAGE);
    header.setData_page_header(
        new DataPageHeader(count, body.encoding, Encoding.RLE, Encoding.RLE));
    write(header, body);
  }

  private void write(PageHeader header, Body body) throws IOException {
    CRC32 crc = new CRC32();
    crc.update(body.compressed);
    header.setCrc((int) crc.getValue());
    header.setUncompressed_page_size(body.rawBytes).setCompressed_page_size(body.compressed.length);
    int start = pages.size();
    Util.writePageHeader(header, pages);
    uncompressedBytes += pages.size() - start + body.rawBytes;
    pages.write(body.compressed);
    encodings.add(body.encoding);
    if (field.optional()) {
      encodings.add(Encoding.RLE);
    }
  }

  private static ByteBuffer littleEndian(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
