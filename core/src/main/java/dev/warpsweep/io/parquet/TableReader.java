package dev.warpsweep.io.parquet;

import dev.warpsweep.Digests;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/**
 * Reads what a {@link TableWriter} wrote, one column of one row group at a time. It holds no file
 * open, and threads may share it. Every flaw is a {@link DamagedFileException}.
 */
public final class TableReader {
  private final Path file;
  private final FileMetaData metadata;
  private final List<Column.Field> schema = new ArrayList<>();

  /** Reads the footer, which must have the fingerprint that its writer gave. */
  public TableReader(Path file, String fingerprint) {
    this.file = file;
    try {
      long size = Files.size(file);
      byte[] tail = read(Math.max(0, size - Footer.TAIL_BYTES), Footer.TAIL_BYTES);
      int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
      if (!Arrays.equals(tail, Integer.BYTES, tail.length, Footer.MAGIC, 0, Footer.MAGIC.length)
          || length < 0
          || length > size - Footer.TAIL_BYTES) {
        throw new EOFException();
      }
      byte[] footer = read(size - Footer.TAIL_BYTES - length, length);
      if (!Digests.of(footer).equals(fingerprint)) {
        throw new DamagedFileException(file, "it is not the table that was written there");
      }
      metadata = Util.readFileMetaData(new ByteArrayInputStream(footer));
      for (SchemaElement element : metadata.schema.subList(1, metadata.schema.size())) {
        schema.add(Footer.field(element));
      }
    } catch (NoSuchFileException e) {
      throw new DamagedFileException(file, "the file is missing", e);
    } catch (EOFException e) {
      throw new DamagedFileException(file, "it is cut short, or is not Parquet", e);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + file, e);
    }
  }

  public Path file() {
    return file;
  }

  public List<Column.Field> schema() {
    return Collections.unmodifiableList(schema);
  }

  public int groups() {
    return metadata.row_groups.size();
  }

  public int rows(int group) {
    return Math.toIntExact(metadata.row_groups.get(group).num_rows);
  }

  /** A column of a row group; with no rows, if {@code group} is negative. */
  public Column column(int group, String name) {
    int index = 0;
    while (index < schema.size() && !schema.get(index).name().equals(name)) {
      index++;
    }
    if (index == schema.size()) {
      throw new DamagedFileException(file, "it has no column " + name);
    }
    try {
      if (group < 0) {
        return PageDecoder.decode(schema.get(index), 0, new byte[0]);
      }
      ColumnMetaData chunk = metadata.row_groups.get(group).columns.get(index).meta_data;
      long start =
          chunk.isSetDictionary_page_offset()
              ? chunk.dictionary_page_offset
              : chunk.data_page_offset;
      byte[] pages = read(start, Math.toIntExact(chunk.total_compressed_size));
      return PageDecoder.decode(schema.get(index), rows(group), pages);
    } catch (IOException | RuntimeException e) {
      // Page headers have no checksum, and Thrift and the decoders fail on a bad one in many ways.
      String flaw = e.getClass() == IOException.class ? e.getMessage() : "a page cannot be decoded";
      throw new DamagedFileException(file, "row group " + group + " of " + name + ": " + flaw, e);
    }
  }

  /** A column of a table that {@link TableWriter#write} wrote in one piece. */
  public Column column(String name) {
    if (groups() > 1) {
      throw new DamagedFileException(file, "it has " + groups() + " row groups, expected one");
    }
    return column(groups() - 1, name);
  }

  private byte[] read(long start, int length) throws IOException {
    try (SeekableByteChannel channel = Files.newByteChannel(file).position(start)) {
      ByteBuffer bytes = ByteBuffer.allocate(length);
      while (bytes.hasRemaining()) {
        if (channel.read(bytes) < 0) {
          throw new EOFException();
        }
      }
      return bytes.array();
    }
  }
}
