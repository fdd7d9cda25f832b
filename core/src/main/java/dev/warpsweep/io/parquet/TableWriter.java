package dev.warpsweep.io.parquet;

import dev.warpsweep.Digests;
import dev.warpsweep.io.files.LocalStore;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** Writes a flat Parquet table, a row group at a time, with no statistics and no Hadoop. */
public final class TableWriter implements Closeable {
  private final CheckedOutputStream out;
  private final List<RowGroup> groups = new ArrayList<>();
  private List<Column.Field> schema = List.of();
  private long position;
  private long rows;

  /** Takes over the stream. */
  public TableWriter(OutputStream stream) throws IOException {
    out = new CheckedOutputStream(new BufferedOutputStream(stream), new CRC32C());
    out.write(Footer.MAGIC);
    position = Footer.MAGIC.length;
  }

  /** Writes a table of one row group, and returns its fingerprint. */
  public static String write(Path file, List<Column> columns) throws IOException {
    try (TableWriter writer = new TableWriter(LocalStore.output(file))) {
      writer.add(columns.stream().map(EncodedColumn::of).toList());
      return writer.finish();
    }
  }

  /** Adds a row group. The first one sets the schema; one with no rows does nothing else. */
  public void add(List<EncodedColumn> columns) throws IOException {
    List<Column.Field> fields = columns.stream().map(column -> column.field).toList();
    int count = columns.get(0).rows;
    if (schema.isEmpty()) {
      schema = fields;
    }
    if (!schema.equals(fields) || columns.stream().anyMatch(column -> column.rows != count)) {
      throw new IllegalArgumentException("columns of other types or lengths: " + fields);
    }
    if (count == 0) {
      return;
    }
    List<ColumnChunk> chunks = new ArrayList<>();
    long uncompressedBytes = 0;
    for (EncodedColumn column : columns) {
      ColumnMetaData metadata =
          new ColumnMetaData(
              Footer.physical(column.field.type()),
              List.copyOf(column.encodings),
              List.of(column.field.name()),
              CompressionCodec.ZSTD,
              count,
              column.uncompressedBytes,
              column.pages.size(),
              position + column.dictionaryBytes);
      if (column.dictionaryBytes > 0) {
        metadata.setDictionary_page_offset(position);
      }
      chunks.add(new ColumnChunk(0).setMeta_data(metadata));
      column.pages.writeTo(out);
      position += column.pages.size();
      uncompressedBytes += column.uncompressedBytes;
    }
    groups.add(new RowGroup(chunks, uncompressedBytes, count));
    rows += count;
  }

  /** Takes back the last row group. Its bytes stay in the file, where no reader is sent to them. */
  public void discardRowGroup() {
    rows -= groups.remove(groups.size() - 1).num_rows;
  }

  /**
   * Writes the footer and closes the file.
   *
   * @return the digest of the footer. That holds a checksum of all before it, so it stands for the
   *     whole table, and a reader can check it without reading the rest.
   */
  public String finish() throws IOException {
    List<SchemaElement> elements = new ArrayList<>();
    elements.add(new SchemaElement("schema").setNum_children(schema.size()));
    schema.forEach(field -> elements.add(Footer.element(field)));
    FileMetaData metadata = new FileMetaData(1, elements, rows, groups);
    metadata.setCreated_by("warpsweep version 1.0.0 (build format)");
    metadata.addToKey_value_metadata(
        new KeyValue("warpsweep.crc32c").setValue(Long.toHexString(out.getChecksum().getValue())));
    ByteArrayOutputStream footer = new ByteArrayOutputStream();
    Util.writeFileMetaData(metadata, footer);
    footer.writeTo(out);
    out.write(BytesUtils.intToBytes(footer.size()));
    out.write(Footer.MAGIC);
    out.close();
    return Digests.of(footer.toByteArray());
  }

  /** Without {@link #finish}, this leaves a file that no reader takes for a table. */
  @Override
  public void close() throws IOException {
    out.close();
  }
}
