package dev.warpsweep.export;

import dev.warpsweep.arch.Key;
import dev.warpsweep.io.parquet.Column;
import dev.warpsweep.io.parquet.Schema;
import dev.warpsweep.model.CacheState;
import dev.warpsweep.model.Counter;
import dev.warpsweep.results.BufferUse;
import dev.warpsweep.results.Figure;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.ResultTables;
import dev.warpsweep.results.Results;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A table to learn from. Its columns depend on the model's version alone, never on the sweep. */
final class Features {
  private static final Set<Figure> OUTCOMES = Set.of(Figure.TIME_NS, Figure.ACHIEVED_OCCUPANCY_PCT);

  /** Those that follow from the trace, whatever the caches do. */
  private static final List<Counter> DEMANDS =
      List.of(
          Counter.GLOBAL_LOAD_REQUESTS,
          Counter.GLOBAL_LOAD_SECTORS,
          Counter.GLOBAL_STORE_REQUESTS,
          Counter.GLOBAL_STORE_SECTORS,
          Counter.GLOBAL_ATOMIC_REQUESTS,
          Counter.GLOBAL_ATOMIC_SECTORS,
          Counter.LOCAL_LOAD_REQUESTS,
          Counter.LOCAL_STORE_REQUESTS,
          Counter.SHARED_LOAD_REQUESTS,
          Counter.SHARED_STORE_REQUESTS,
          Counter.SHARED_ATOMIC_REQUESTS,
          Counter.SHARED_WAVEFRONTS,
          Counter.TEXTURE_REQUESTS,
          Counter.CONSTANT_REQUESTS,
          Counter.TMA_LOAD_SECTORS,
          Counter.TMA_STORE_SECTORS,
          Counter.TMA_REDUCE_SECTORS,
          Counter.GMMA_INSTRUCTIONS);

  private Features() {}

  static Schema<ResultRow> schema(Results results) {
    Schema<ResultRow> schema =
        new Schema<ResultRow>()
            .text(ResultTables.RUN_KEY, ResultTables.RUN_KEY_MEANING, results::runKey)
            .text(
                "workload",
                "The workload's name; split on it to test on unseen kernels",
                row -> row.subject().workload())
            .text("arch", "The GPU", ResultRow::arch)
            .text("kernel_hash", "Equal for equal code", row -> row.subject().kernelHash())
            .text(
                "model_version",
                "Of the model that gave the targets",
                row -> results.info().modelVersion())
            .add(
                "warm_caches",
                Column.Type.BOOLEAN,
                "",
                "Whether the launch is a repeated one",
                row -> results.info().caches() == CacheState.WARM)
            .add(
                "flushed_caches",
                Column.Type.BOOLEAN,
                "",
                "Whether the launch starts as under Nsight Compute",
                row -> results.info().caches() == CacheState.FLUSHED);
    for (Figure figure : Figure.values()) {
      if (figure.isWhole() && !Set.of("ns", "cycles").contains(figure.unit())) {
        ResultTables.addFigure(schema, "", figure);
      }
    }
    DEMANDS.forEach(counter -> ResultTables.addCounter(schema, "", counter));
    schema.whole(
        "buffer_bytes",
        "bytes",
        "The size of the buffers that it touches",
        row -> Stream.of(row.buffers()).mapToLong(BufferUse::bytes).sum());
    Map<String, Object> defaults = Key.withDefaults(Map.of());
    Map<String, Object> example = Key.withDefaults(results.info().hardware().get(0).values());
    for (Key key : Key.values()) {
      Object value = example.get(key.dotted());
      Column.Type type =
          value instanceof Number
              ? Column.Type.DOUBLE
              : value instanceof Boolean ? Column.Type.BOOLEAN : Column.Type.TEXT;
      schema.add(
          "hw_" + key.dotted().replace('.', '_'),
          type,
          "",
          key.description(),
          row ->
              results
                  .hardware(row)
                  .values()
                  .getOrDefault(key.dotted(), defaults.get(key.dotted())));
    }
    Stream.of(Figure.values())
        .filter(OUTCOMES::contains)
        .forEach(figure -> ResultTables.addFigure(schema, "target_", figure));
    Stream.of(
            Counter.L2_READ_SECTORS,
            Counter.L2_WRITE_SECTORS,
            Counter.DRAM_READ_SECTORS,
            Counter.DRAM_WRITE_SECTORS)
        .forEach(counter -> ResultTables.addCounter(schema, "target_", counter));
    return schema.text("target_bottleneck", "What limits the launch", ResultRow::bottleneck);
  }
}
