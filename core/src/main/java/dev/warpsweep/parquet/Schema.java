package dev.warpsweep.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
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

  public List<Column> columns(List<T> rows) {
    return entries.stream()
        .map(entry -> Column.of(entry.field, rows.size(), row -> entry.value.apply(rows.get(row))))
        .toList();
  }

  /** Hands on all the rows, in at least one batch. */
  public void write(Iterator<T> rows, Batches out) throws IOException {
    List<T> batch = new ArrayList<>();
    do {
      batch.clear();
      while (batch.size() < BATCH_ROWS && rows.hasNext()) {
        batch.add(rows.next());
      }
      out.add(columns(batch));
    } while (rows.hasNext());
  }
}
