package dev.warpsweep.trace.store;

import dev.warpsweep.io.parquet.Column;
import dev.warpsweep.io.parquet.TableReader;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;

/**
 * One chunk's rows of the tables. A table that an older version lacks reads as having no rows.
 *
 * @param groups for each table, the chunk's row group, or -1 if it has no rows
 */
record ChunkColumns(Map<ChunkTable, TableReader> readers, ChunkIndex.Entry entry, int[] groups) {
  int rows(ChunkTable table) {
    return entry.rows()[table.ordinal()];
  }

  int[] ints(ChunkTable table, String name) {
    return rows(table) == 0 ? new int[0] : column(table, name).ints();
  }

  long[] longs(ChunkTable table, String name) {
    return rows(table) == 0 ? new long[0] : column(table, name).longs();
  }

  boolean[] booleans(ChunkTable table, String name) {
    return rows(table) == 0 ? new boolean[0] : column(table, name).booleans();
  }

  /** A column that older versions lack, and what it then is in every row. */
  int[] ints(ChunkTable table, String name, int otherwise) {
    if (has(table, name)) {
      return ints(table, name);
    }
    int[] values = new int[rows(table)];
    Arrays.fill(values, otherwise);
    return values;
  }

  long[] longs(ChunkTable table, String name, long otherwise) {
    if (has(table, name)) {
      return longs(table, name);
    }
    long[] values = new long[rows(table)];
    Arrays.fill(values, otherwise);
    return values;
  }

  boolean has(ChunkTable table, String name) {
    return has(reader(table), name);
  }

  static boolean has(TableReader table, String name) {
    return table.schema().stream().anyMatch(field -> field.name().equals(name));
  }

  private Column column(ChunkTable table, String name) {
    return reader(table).column(groups[table.ordinal()], name);
  }

  private TableReader reader(ChunkTable table) {
    return Objects.requireNonNull(readers.get(table));
  }
}
