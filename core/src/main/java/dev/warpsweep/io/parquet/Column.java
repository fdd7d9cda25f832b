package dev.warpsweep.io.parquet;

import java.lang.reflect.Array;
import java.util.BitSet;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A named column of a flat table, over an array that it shares with the caller. */
public final class Column {
  /** What a column holds. */
  public enum Type {
    INT,
    LONG,
    DOUBLE,
    BOOLEAN,
    TEXT;

    Object newArray(int size) {
      return switch (this) {
        case INT -> new int[size];
        case LONG -> new long[size];
        case DOUBLE -> new double[size];
        case BOOLEAN -> new boolean[size];
        case TEXT -> new String[size];
      };
    }
  }

  /** A column's entry in a schema. Only an optional one may hold nulls. */
  public record Field(String name, Type type, boolean optional) {}

  private final Field field;
  private final Object values;
  private final int size;
  private final BitSet nulls;

  Column(Field field, Object values, int size, BitSet nulls) {
    this.field = field;
    this.values = values;
    this.size = size;
    this.nulls = nulls;
  }

  public static Column of(String name, int[] values) {
    return required(name, Type.INT, values, values.length);
  }

  public static Column of(String name, long[] values) {
    return required(name, Type.LONG, values, values.length);
  }

  public static Column of(String name, boolean[] values) {
    return required(name, Type.BOOLEAN, values, values.length);
  }

  public static Column of(String name, String[] values) {
    return required(name, Type.TEXT, values, values.length);
  }

  /** A column of boxed values: a number, a boolean, anything as text, or null. */
  public static Column of(Field field, int size, IntFunction<@Nullable Object> valueOfRow) {
    Object values = field.type.newArray(size);
    BitSet nulls = new BitSet();
    for (int row = 0; row < size; row++) {
      Object value = valueOfRow.apply(row);
      if (value == null) {
        nulls.set(row);
        continue;
      }
      switch (field.type) {
        case INT -> ((int[]) values)[row] = ((Number) value).intValue();
        case LONG -> ((long[]) values)[row] = ((Number) value).longValue();
        case DOUBLE -> ((double[]) values)[row] = ((Number) value).doubleValue();
        case BOOLEAN -> ((boolean[]) values)[row] = (Boolean) value;
        case TEXT -> ((String[]) values)[row] = value.toString();
      }
    }
    if (!field.optional && !nulls.isEmpty()) {
      throw new IllegalArgumentException(field.name + " must have a value in every row");
    }
    return new Column(field, values, size, nulls);
  }

  private static Column required(String name, Type type, Object values, int size) {
    return new Column(new Field(name, type, false), values, size, new BitSet());
  }

  public Field field() {
    return field;
  }

  public int size() {
    return size;
  }

  public boolean isNull(int row) {
    return nulls.get(row);
  }

  /** The boxed value of a row. */
  public @Nullable Object get(int row) {
    if (isNull(row)) {
      return null;
    }
    return switch (field.type) {
      case INT -> ints()[row];
      case LONG -> longs()[row];
      case DOUBLE -> doubles()[row];
      case BOOLEAN -> booleans()[row];
      case TEXT -> texts()[row];
    };
  }

  public int[] ints() {
    return (int[]) values;
  }

  public long[] longs() {
    return (long[]) values;
  }

  public double[] doubles() {
    return (double[]) values;
  }

  public boolean[] booleans() {
    return (boolean[]) values;
  }

  public String[] texts() {
    return (String[]) values;
  }

  /** The values of a range of rows without its nulls, which is what a page stores. */
  Column present(int from, int to) {
    int count = to - from - nulls.get(from, to).cardinality();
    if (count == Array.getLength(values)) {
      return this;
    }
    Object dense = field.type.newArray(count);
    int filled = 0;
    for (int start = nulls.nextClearBit(from); start < to; ) {
      int gap = nulls.nextSetBit(start);
      int end = gap < 0 ? to : Math.min(gap, to);
      System.arraycopy(values, start, dense, filled, end - start);
      filled += end - start;
      start = nulls.nextClearBit(end);
    }
    return new Column(field, dense, count, new BitSet());
  }
}
