package dev.warpsweep.io.parquet;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;

/** The forms in which a flat table can be written. The name in lower case is the file's ending. */
public enum TableFormat {
  PARQUET,
  CSV,
  JSONL;

  /** Takes a table in batches of rows. There must be a first batch, though it may be empty. */
  public interface Sink extends Closeable {
    void add(List<Column> batch) throws IOException;
  }

  public String extension() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Takes over the stream. */
  public Sink open(OutputStream out) throws IOException {
    return switch (this) {
      case PARQUET -> new ParquetSink(new TableWriter(out));
      case CSV ->
          new CsvSink(
              CsvFactory.builder()
                  .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
                  .build()
                  .createGenerator(out));
      case JSONL ->
          new JsonLinesSink(
              JsonFactory.builder()
                  .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
                  .build()
                  .setRootValueSeparator("")
                  .createGenerator(out));
    };
  }

  private static void write(JsonGenerator out, Column column, int row) throws IOException {
    if (column.isNull(row)) {
      out.writeNull();
      return;
    }
    switch (column.field().type()) {
      case INT -> out.writeNumber(column.ints()[row]);
      case LONG -> out.writeNumber(column.longs()[row]);
      case DOUBLE -> out.writeNumber(column.doubles()[row]);
      case BOOLEAN -> out.writeBoolean(column.booleans()[row]);
      case TEXT -> out.writeString(column.texts()[row]);
    }
  }

  private record ParquetSink(TableWriter writer) implements Sink {
    @Override
    public void add(List<Column> batch) throws IOException {
      writer.add(batch.stream().map(EncodedColumn::of).toList());
    }

    @Override
    public void close() throws IOException {
      writer.finish();
    }
  }

  private record JsonLinesSink(JsonGenerator out) implements Sink {
    @Override
    public void add(List<Column> batch) throws IOException {
      for (int row = 0; row < batch.get(0).size(); row++) {
        out.writeStartObject();
        for (Column column : batch) {
          out.writeFieldName(column.field().name());
          write(out, column, row);
        }
        out.writeEndObject();
        out.writeRaw('\n');
      }
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }

  private static final class CsvSink implements Sink {
    private final JsonGenerator out;
    private boolean headed;

    CsvSink(JsonGenerator out) {
      this.out = out;
    }

    @Override
    public void add(List<Column> batch) throws IOException {
      if (!headed) {
        out.writeStartArray();
        for (Column column : batch) {
          writeText(column.field().name());
        }
        out.writeEndArray();
        headed = true;
      }
      for (int row = 0; row < batch.get(0).size(); row++) {
        out.writeStartArray();
        for (Column column : batch) {
          if (column.isNull(row)) {
            out.writeString("");
          } else if (column.field().type() == Column.Type.TEXT) {
            writeText(column.texts()[row]);
          } else {
            write(out, column, row);
          }
        }
        out.writeEndArray();
      }
    }

    /** An apostrophe keeps a spreadsheet from running a name as a formula. */
    private void writeText(String text) throws IOException {
      boolean formula = !text.isEmpty() && "=+-@\t\r".indexOf(text.charAt(0)) >= 0;
      out.writeString(formula ? "'" + text : text);
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }
}
