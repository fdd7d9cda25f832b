package dev.warpsweep.results;

import dev.warpsweep.model.Counter;
import java.io.Serializable;
import java.util.Arrays;

/**
 * One launch of one variant on one configuration of a GPU. It is made of records, enums, strings
 * and arrays alone, so that it travels through Kryo. A {@link RowMaker} makes them.
 *
 * @param settings the swept hardware keys, as {@link Hardware#settingsText} gives them
 * @param status {@link #OK}, or why there is no result
 * @param figures indexed by {@link Figure}; NaN where not known
 * @param counters indexed by {@link Counter}; empty unless the launch ran
 */
public record ResultRow(
    Subject subject,
    String arch,
    String settings,
    int launch,
    String kernel,
    String status,
    String bottleneck,
    double[] figures,
    long[] counters,
    LineCost[] lines,
    BufferUse[] buffers)
    implements Serializable {
  public static final String OK = "ok";

  /** The one row of a variant that could not be captured or replayed. */
  public static ResultRow failed(Subject subject, Hardware hardware, String reason) {
    return new ResultRow(
        subject,
        hardware.arch(),
        hardware.settingsText(),
        0,
        "",
        reason,
        "",
        unknownFigures(),
        new long[0],
        new LineCost[0],
        new BufferUse[0]);
  }

  static double[] unknownFigures() {
    double[] figures = new double[Figure.values().length];
    Arrays.fill(figures, Double.NaN);
    return figures;
  }

  /** The same result under another subject, such as its trace in a new place. */
  public ResultRow with(Subject other) {
    return new ResultRow(
        other,
        arch,
        settings,
        launch,
        kernel,
        status,
        bottleneck,
        figures,
        counters,
        lines,
        buffers);
  }

  public boolean ok() {
    return status.equals(OK);
  }

  public String hardwareLabel() {
    return Hardware.label(arch, settings);
  }

  public double get(Figure figure) {
    return figures[figure.ordinal()];
  }

  public long get(Counter counter) {
    return counters[counter.ordinal()];
  }

  public long timeNs() {
    return (long) get(Figure.TIME_NS);
  }
}
