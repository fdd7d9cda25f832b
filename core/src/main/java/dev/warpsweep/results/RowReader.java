package dev.warpsweep.results;

import dev.warpsweep.io.parquet.Column;
import dev.warpsweep.io.parquet.TableReader;
import dev.warpsweep.model.Counter;
import dev.warpsweep.model.LaunchResult;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.SourceLine;
import dev.warpsweep.trace.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Puts rows together again from the {@link ResultTables}. */
final class RowReader {
  private static final Figure[] FIGURES = Figure.values();
  private static final Counter[] COUNTERS = Counter.values();

  private final Function<String, TableReader> tables;
  private final Map<String, List<LineCost>> lines = new HashMap<>();
  private final Map<String, List<BufferUse>> buffers = new HashMap<>();
  private final Map<Subject, Subject> subjects = new HashMap<>();

  /** One row group, whose columns are decoded when first asked for. */
  private static final class Group {
    private final TableReader table;
    private final int group;
    private final Map<String, Column> columns = new HashMap<>();

    Group(TableReader table, int group) {
      this.table = table;
      this.group = group;
    }

    int rows() {
      return table.rows(group);
    }

    String text(String name, int row) {
      Column column = column(name);
      return column.isNull(row) ? "" : column.texts()[row];
    }

    /** From a column that older results lack. */
    String textOrEmpty(String name, int row) {
      return has(name) ? text(name, row) : "";
    }

    long whole(String name, int row) {
      return column(name).longs()[row];
    }

    /** From a column that older results lack. */
    long wholeOrZero(String name, int row) {
      Column column = numbers(name);
      return column.isNull(row) ? 0 : column.longs()[row];
    }

    <E extends Enum<E>> E constant(Class<E> type, String name, int row) {
      return Enum.valueOf(type, text(name, row).toUpperCase(Locale.ROOT));
    }

    Column column(String name) {
      return columns.computeIfAbsent(name, unused -> table.column(group, name));
    }

    boolean has(String name) {
      return table.schema().stream().anyMatch(field -> field.name().equals(name));
    }

    /** A column of numbers. One that is newer than the table is null in every row. */
    Column numbers(String name) {
      return has(name)
          ? column(name)
          : Column.of(new Column.Field(name, Column.Type.LONG, true), rows(), row -> null);
    }

    Column[] counters() {
      return Stream.of(COUNTERS).map(counter -> numbers(counter.column())).toArray(Column[]::new);
    }
  }

  RowReader(Function<String, TableReader> tables) {
    this.tables = tables;
  }

  List<ResultRow> read() {
    forEachGroup("lines", this::readLines);
    forEachGroup("buffers", this::readBuffers);
    List<ResultRow> rows = new ArrayList<>();
    TableReader provenance = tables.apply("provenance");
    forEachGroup("results", group -> readRows(group, new Group(provenance, group.group), rows));
    return rows;
  }

  private void forEachGroup(String name, Consumer<Group> reader) {
    TableReader table = tables.apply(name);
    for (int group = 0; group < table.groups(); group++) {
      reader.accept(new Group(table, group));
    }
  }

  private void readRows(Group group, Group provenance, List<ResultRow> rows) {
    Column[] figureColumns =
        Stream.of(FIGURES).map(f -> group.numbers(f.column())).toArray(Column[]::new);
    Column[] counters = group.counters();
    for (int row = 0; row < group.rows(); row++) {
      Subject subject =
          new Subject(
              group.text("workload", row),
              group.text("variant", row),
              group.text("group", row),
              group.text("problem", row),
              provenance.text("params", row),
              provenance.text("trace", row),
              provenance.text("trace_digest", row),
              provenance.text("backend", row),
              group.text("compiled_for", row),
              provenance.text("kernel_hash", row),
              // Older results say so only in words.
              provenance.has("rejected")
                  ? provenance.column("rejected").booleans()[row]
                  : group.text("status", row).startsWith("does not compile"),
              provenance.textOrEmpty("notes", row));
      double[] figures = new double[FIGURES.length];
      for (int figure = 0; figure < figures.length; figure++) {
        figures[figure] =
            figureColumns[figure].get(row) instanceof Number n ? n.doubleValue() : Double.NaN;
      }
      String key = group.text(ResultTables.RUN_KEY, row);
      String status = group.text("status", row);
      rows.add(
          new ResultRow(
              subjects.computeIfAbsent(subject, first -> first),
              group.text("arch", row),
              group.text("hardware", row),
              (int) group.whole("launch", row),
              group.text("kernel", row),
              group.textOrEmpty("part", row),
              status,
              group.text("bottleneck", row),
              figures,
              status.equals(ResultRow.OK) ? across(counters, row) : new long[0],
              lines.getOrDefault(key, List.of()).toArray(LineCost[]::new),
              buffers.getOrDefault(key, List.of()).toArray(BufferUse[]::new)));
    }
  }

  private void readLines(Group group) {
    Column[] counters = group.counters();
    for (int row = 0; row < group.rows(); row++) {
      lines
          .computeIfAbsent(group.text(ResultTables.RUN_KEY, row), key -> new ArrayList<>())
          .add(
              LineCost.of(
                  new SourceLine(group.text("file", row), (int) group.whole("line", row)),
                  group.constant(Space.class, "space", row),
                  group.constant(Access.class, "access", row),
                  group.constant(Site.Origin.class, "origin", row),
                  across(counters, row)));
    }
  }

  private void readBuffers(Group group) {
    for (int row = 0; row < group.rows(); row++) {
      buffers
          .computeIfAbsent(group.text(ResultTables.RUN_KEY, row), key -> new ArrayList<>())
          .add(
              new BufferUse(
                  group.text("buffer", row),
                  group.whole("bytes", row),
                  group.whole("written_bytes", row),
                  group.wholeOrZero("written_evenly", row) != 0,
                  group.wholeOrZero("read_bytes", row),
                  group.wholeOrZero("read_sectors", row),
                  new LaunchResult.BufferTraffic(
                      group.whole("l1_read_sectors", row),
                      group.whole("l2_read_sectors", row),
                      group.whole("l2_write_sectors", row),
                      group.whole("dram_read_sectors", row),
                      group.whole("dram_write_sectors", row))));
    }
  }

  private static long[] across(Column[] columns, int row) {
    long[] values = new long[columns.length];
    Arrays.setAll(
        values,
        column -> columns[column].isNull(row) ? ResultRow.UNKNOWN : columns[column].longs()[row]);
    return values;
  }
}
