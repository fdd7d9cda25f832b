package dev.warpsweep.io.parquet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The columns of a table whose rows are objects: what each means, and how to get its value. */
public final class Schema<T> {
  /** Rows are turned into columns this many at a time, which bounds the memory that it takes. */
  private static final int BATCH_ROWS = 1 << 16;

  /** A column as a data dictionary lists it. {@code unit} is empty for names and plain counts. */
  public record Entry<T>(
      Column.Field field, String unit, String description, Function<T, @Nullable Object> value) {}

  /** Takes batches of rows, as columns. */
  public interface Batches {
    void add(List<Column> batch) throws IOException;
  }

  private final List<Entry<T>> entries = new ArrayList<>();

  public Schema<T> add(
      String name,
      Column.Type type,
      String unit,
      String description,
      Function<T, @Nullable Object> value) {
    entries.add(new Entry<>(new Column.Field(name, type, true), unit, description, value));
    return this;
  }

  public Schema<T> text(String name, String description, Function<T, @Nullable Object> value) {
    return add(name, Column.Type.TEXT, "", description, value);
  }

  public Schema<T> whole(
      String name, String unit, String description, Function<T, @Nullable Object> value) {
    return add(name, Column.Type.LONG, unit, description, value);
  }

  public Schema<T> real(
      String name, String unit, String description, Function<T, @Nullable Object> value) {
    return add(name, Column.Type.DOUBLE, unit, description, value);
  }

  public List<Entry<T>> entries() {
    return Collections.unmodifiableList(entries);
  }

  private List<Column> columns(List<T> rows) {
    return entries.stream()
        .map(entry -> Column.of(entry.field, rows.size(), row -> entry.value.apply(rows.get(row))))
        .toList();
  }

  /** Hands on all the rows, and returns how many there were. */
  public long write(Iterator<T> rows, Batches out) throws IOException {
    Rows batches = rowsFor(out);
    rows.forEachRemaining(batches);
    return batches.finish();
  }

  public Rows rowsFor(Batches out) {
    return new Rows(out);
  }

  /** Takes rows one by one, and hands them on in batches: at least one, if only for its schema. */
  public final class Rows implements Consumer<T> {
    private final Batches out;
    private final List<T> batch = new ArrayList<>();
    private long count;

    private Rows(Batches out) {
      this.out = out;
    }

    @Override
    public void accept(T row) {
      if (batch.size() == BATCH_ROWS) {
        try {
          out.add(columns(batch));
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
        batch.clear();
      }
      batch.add(row);
      count++;
    }

    /** Returns the number of rows. */
    public long finish() throws IOException {
      out.add(columns(batch));
      return count;
    }
  }
}
