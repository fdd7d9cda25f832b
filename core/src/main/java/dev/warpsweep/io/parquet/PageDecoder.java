package dev.warpsweep.io.parquet;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;

/** Decodes the pages of one {@link EncodedColumn} straight into an array. */
final class PageDecoder {
  private final Column.Field field;
  private final Object values;
  private final Column column;
  private final BitSet nulls = new BitSet();
  private final List<String> dictionary = new ArrayList<>();
  private byte[] scratch = new byte[0];

  private PageDecoder(Column.Field field, int rows) {
    this.field = field;
    values = field.type().newArray(rows);
    column = new Column(field, values, rows, nulls);
  }

  static Column decode(Column.Field field, int rows, byte[] pages) throws IOException {
    PageDecoder decoder = new PageDecoder(field, rows);
    ByteArrayInputStream in = new ByteArrayInputStream(pages);
    int row = 0;
    while (in.available() > 0) {
      PageHeader header = Util.readPageHeader(in);
      ByteBuffer page = decoder.inflate(header, pages, pages.length - in.available());
      in.skipNBytes(header.compressed_page_size);
      if (header.type == PageType.DICTIONARY_PAGE) {
        decoder.readDictionary(page);
      } else {
        int count = header.data_page_header.num_values;
        Objects.checkFromIndexSize(row, count, rows);
        decoder.readData(page, header.data_page_header.encoding, row, count);
        row += count;
      }
    }
    if (row != rows) {
      throw new IOException("it holds " + row + " values, expected " + rows);
    }
    return decoder.column;
  }

  private ByteBuffer inflate(PageHeader header, byte[] pages, int start) throws IOException {
    int compressed = header.compressed_page_size;
    int size = header.uncompressed_page_size;
    CRC32 crc = new CRC32();
    crc.update(pages, start, compressed);
    if ((int) crc.getValue() != header.crc
        || Zstd.getFrameContentSize(pages, start, compressed) != size) {
      throw new IOException("a page fails its checksum");
    }
    if (scratch.length < size) {
      scratch = new byte[size];
    }
    if (Zstd.decompressByteArray(scratch, 0, size, pages, start, compressed) != size) {
      throw new IOException("a page does not decompress");
    }
    return ByteBuffer.wrap(scratch, 0, size).order(ByteOrder.LITTLE_ENDIAN);
  }

  private void readDictionary(ByteBuffer page) {
    while (page.hasRemaining()) {
      int length = page.getInt();
      dictionary.add(new String(scratch, page.position(), length, StandardCharsets.UTF_8));
      page.position(page.position() + length);
    }
  }

  private void readData(ByteBuffer page, Encoding encoding, int from, int rows) throws IOException {
    int count = rows;
    if (field.optional()) {
      int length = page.getInt();
      RunLengthBitPackingHybridDecoder levels = runs(1, page);
      for (int row = from; row < from + rows; row++) {
        if (levels.readInt() == 0) {
          nulls.set(row);
          count--;
        }
      }
      page.position(page.position() + length);
    }
    switch (encoding) {
      case PLAIN -> readPlain(page, from, count);
      case DELTA_BINARY_PACKED -> readPacked(page, from, count);
      case RLE_DICTIONARY -> {
        RunLengthBitPackingHybridDecoder indices = runs(page.get(), page);
        for (int row = from; row < from + count; row++) {
          column.texts()[row] = dictionary.get(indices.readInt());
        }
      }
      default -> throw new IOException("warpsweep never writes the encoding " + encoding);
    }
    // Spreads the values over the rows that are not null, last first so that none is overwritten.
    for (int row = from + rows - 1, source = from + count - 1; source < row; row--) {
      if (!nulls.get(row)) {
        System.arraycopy(values, source--, values, row, 1);
      }
    }
  }

  private void readPlain(ByteBuffer page, int from, int count) throws IOException {
    int bits =
        switch (field.type()) {
          case BOOLEAN -> 1;
          case INT -> Integer.SIZE;
          default -> Long.SIZE;
        };
    if (page.remaining() != ((long) count * bits + 7) / 8) {
      throw new IOException("a page's size does not fit its " + count + " values");
    }
    switch (field.type()) {
      case INT -> page.asIntBuffer().get(column.ints(), from, count);
      case LONG -> page.asLongBuffer().get(column.longs(), from, count);
      case DOUBLE -> page.asDoubleBuffer().get(column.doubles(), from, count);
      default -> {
        for (int row = 0; row < count; row++) {
          column.booleans()[from + row] = (page.get(page.position() + row / 8) >> row % 8 & 1) != 0;
        }
      }
    }
  }

  private void readPacked(ByteBuffer page, int from, int count) throws IOException {
    DeltaBinaryPackingValuesReader reader = new DeltaBinaryPackingValuesReader();
    reader.initFromPage(count, ByteBufferInputStream.wrap(page));
    if (values instanceof long[] longs) {
      for (int row = from; row < from + count; row++) {
        longs[row] = reader.readLong();
      }
    } else {
      for (int row = from; row < from + count; row++) {
        column.ints()[row] = reader.readInteger();
      }
    }
  }

  private RunLengthBitPackingHybridDecoder runs(int bits, ByteBuffer page) {
    return new RunLengthBitPackingHybridDecoder(
        bits, new ByteArrayInputStream(scratch, page.position(), page.remaining()));
  }
}
