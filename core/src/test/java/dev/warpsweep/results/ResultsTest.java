package dev.warpsweep.results;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.io.parquet.Column;
import dev.warpsweep.io.parquet.Schema;
import dev.warpsweep.io.parquet.TableReader;
import dev.warpsweep.io.parquet.TableWriter;
import dev.warpsweep.model.Counter;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.SourceLine;
import dev.warpsweep.trace.Space;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultsTest {
  private static final Hardware H100 = SampleResults.hardware("h100", 0);

  @TempDir Path folder;

  private static ResultRow tile(int tile, int blocks, long timeNs) {
    return SampleResults.row("copy", Map.of("TILE", "" + tile), blocks, H100, timeNs);
  }

  private static Ranking rank(ResultRow... rows) {
    return Ranking.of(SampleResults.results(List.of(H100), List.of(rows))).get(0);
  }

  @Test
  void resultsAreReadAsTheyWereWritten() throws IOException {
    Subject broken = Subject.untraced("copy", "TILE=64", "copy", List.of(), Map.of("TILE", "64"));
    Results written =
        SampleResults.results(
            List.of(H100),
            List.of(
                tile(8, 2, 900),
                ResultRow.failed(broken, H100, "no\r\n\"way\", é"),
                tile(16, 2, 700)));
    ResultFiles.write(written, folder);
    Results read = ResultFiles.read(folder);
    assertThat(read.info()).isEqualTo(written.info());
    assertThat(read.rows())
        .usingRecursiveComparison()
        .withComparatorForType(Double::compare, Double.class)
        .isEqualTo(written.rows());
    assertThat(read.runKey(read.rows().get(2))).isEqualTo(written.runKey(written.rows().get(2)));
    assertThat(Files.readString(folder.resolve("results.csv")))
        .startsWith("workload,variant,launch,arch,status,TILE,time_ns,bottleneck,")
        .contains("copy,TILE=8,0,h100,ok,8,900,dram,", "\"no\r\n\"\"way\"\", é\",64,,");
  }

  @Test
  void aNameIsNeverAFormulaAndAParameterNeverHidesAColumn() throws IOException {
    ResultRow row = SampleResults.row("=cmd()", Map.of("LAUNCH", "0.5"), 1, H100, 5);
    ResultFiles.write(SampleResults.results(List.of(H100), List.of(row)), folder);
    List<String> csv = Files.readAllLines(folder.resolve("results.csv"));
    assertThat(csv.get(0)).contains("status,param_LAUNCH,");
    assertThat(csv.get(1)).startsWith("\"'=cmd()\",").contains(",ok,0.5,");
  }

  @Test
  void timesWithinTwoPercentTie() {
    assertThat(rank(tile(8, 2, 1021), tile(16, 2, 1020), tile(32, 2, 1000)).winners())
        .extracting(Ranking.Place::name)
        .containsExactly("TILE=32", "TILE=16");
  }

  @Test
  void aVariantThatWritesLessThanItsSiblingsNeverWins() {
    Ranking ranking = rank(tile(8, 1, 500), tile(16, 2, 1000));
    assertThat(ranking.winners()).extracting(Ranking.Place::name).containsExactly("TILE=16");
    assertThat(ranking.places().get(1).flag())
        .isEqualTo("writes 256 bytes of data, where TILE=16 writes 512");
  }

  @Test
  void againstMappedMemoryCopiesCountToo() {
    ResultRow copied = tile(8, 2, 100);
    copied.figures()[Figure.TRANSFER_NS.ordinal()] = 5000;
    ResultRow mapped = tile(16, 2, 1000);
    assertThat(rank(copied, mapped).places())
        .extracting(Ranking.Place::timeNs)
        .containsExactly(100L, 1000L);
    mapped.counters()[Counter.HOST_SECTORS.ordinal()] = 1;
    assertThat(rank(copied, mapped).places())
        .extracting(Ranking.Place::timeNs)
        .containsExactly(1000L, 5100L);
  }

  @Test
  void aSequenceIsRankedByItsTotal() {
    ResultRow first = tile(8, 2, 600);
    ResultRow second =
        new ResultRow(
            first.subject(),
            "h100",
            "",
            1,
            "copy",
            "",
            "ok",
            "dram",
            first.figures(),
            first.counters(),
            first.lines(),
            first.buffers());
    assertThat(rank(first, second, tile(16, 2, 1000)).places())
        .extracting(place -> place.run().timeNs())
        .containsExactly(1000L, 1200L);
  }

  @Test
  void aCounterOrFigureThatIsNewerThanStoredResultsIsNullInThem() throws IOException {
    Results written = SampleResults.results(List.of(H100), List.of(tile(8, 2, 900)));
    List<ResultRow> rows = written.rows();
    Map<String, TableReader> tables =
        Map.of(
            "results", older("results", ResultTables.results(written), rows.iterator()),
            "provenance", older("provenance", ResultTables.provenance(written), rows.iterator()),
            "lines",
                older(
                    "lines",
                    ResultTables.lines(written),
                    ResultTables.parts(rows, ResultRow::lines)),
            "buffers",
                older(
                    "buffers",
                    ResultTables.buffers(written),
                    ResultTables.parts(rows, ResultRow::buffers)));

    ResultRow row = new RowReader(tables::get).read().get(0);

    assertThat(row.get(Figure.FLOPS)).isNaN();
    assertThat(row.known(Counter.HOST_SECTORS)).isNull();
    assertThat(row.lines()[0].known(Counter.HOST_SECTORS)).isNull();
    assertThat(row.lines()[0].known(Counter.GLOBAL_LOAD_SECTORS)).isEqualTo(16);
    assertThat(Traffic.HOST_SECTORS.of(new Run(List.of(row)))).isZero();
  }

  /** A table as a release would have written it that lacked one counter and one figure. */
  private <T> TableReader older(String name, Schema<T> schema, Iterator<T> rows)
      throws IOException {
    List<Column> columns = new ArrayList<>();
    schema.write(rows, columns::addAll);
    columns.removeIf(column -> column.field().name().matches("host_sectors|flops"));
    return new TableReader(folder.resolve(name), TableWriter.write(folder.resolve(name), columns));
  }

  @Test
  void aLineHoldsAnyNumberOfCounters() {
    long[] counters = new long[200];
    counters[Counter.REQUESTS.ordinal()] = 5;
    counters[199] = 7;
    LineCost line =
        LineCost.of(SourceLine.UNKNOWN, Space.GLOBAL, Access.LOAD, Site.Origin.PLAIN, counters);
    assertThat(line.get(Counter.REQUESTS)).isEqualTo(5);
    assertThat(line.values()).containsExactly(5, 7);
  }
}
