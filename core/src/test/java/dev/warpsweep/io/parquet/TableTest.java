package dev.warpsweep.io.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableTest {
  @TempDir Path folder;

  private static List<Object> cells(Column column) {
    return IntStream.range(0, column.size()).mapToObj(column::get).toList();
  }

  @Test
  void everyTypeIsReadBackWithItsNullsAcrossPages() throws IOException {
    int rows = EncodedColumn.PAGE_ROWS + 77;
    SplittableRandom random = new SplittableRandom(0);
    List<Column> columns = new ArrayList<>();
    for (Column.Type type : Column.Type.values()) {
      IntFunction<Object> value =
          row ->
              type == Column.Type.BOOLEAN
                  ? (Object) random.nextBoolean()
                  : (Object) random.nextInt(-500, 500);
      columns.add(
          Column.of(
              new Column.Field(type.name(), type, true),
              rows,
              row -> random.nextInt(5) == 0 ? null : value.apply(row)));
    }
    columns.add(Column.of(new Column.Field("nothing", Column.Type.TEXT, true), rows, row -> null));
    Path file = folder.resolve("table.parquet");
    TableReader reader = new TableReader(file, TableWriter.write(file, columns));
    for (Column column : columns) {
      assertThat(cells(reader.column(column.field().name()))).isEqualTo(cells(column));
    }
  }

  @Test
  void parquetsOwnDecoderReadsDifferencesPackedInBytes() throws IOException {
    SplittableRandom random = new SplittableRandom(0);
    for (int count : new int[] {1, 2, 257, 258, 2049, 2050, 5000}) {
      for (int shift : new int[] {0, 41, 57, 63}) {
        long[] values = random.longs(count).map(value -> value >> shift).toArray();
        DeltaBinaryPackingValuesReader reader = new DeltaBinaryPackingValuesReader();
        reader.initFromPage(
            count,
            ByteBufferInputStream.wrap(
                ByteBuffer.wrap(NumberEncoding.PACKED_IN_BYTES.bytes(Column.of("x", values)))));
        assertThat(LongStream.generate(reader::readLong).limit(count).toArray()).isEqualTo(values);
      }
    }
  }
}
