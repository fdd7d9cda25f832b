package dev.warpsweep.calibrate;

import dev.warpsweep.BadInputException;
import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** The text of an architecture file that extends a shipped GPU, each value with its source. */
public final class ArchitectureFile {
  /** How such a file starts, by which it is told from a user's own. */
  public static final String MARK = "# Measured by warpsweep calibrate on ";

  private final String device;
  private final Architecture kin;
  private final Map<Key, String> lines = new EnumMap<>(Key.class);

  ArchitectureFile(String device, Architecture kin) {
    this.device = device;
    this.kin = kin;
  }

  public String text() {
    StringBuilder text = new StringBuilder(MARK + device + ".\n");
    text.append(
        "# What is not here was not measured, and is taken from the nearest shipped GPU.\n");
    text.append("extends: " + kin.name() + "\nchecked: calibrated\n");
    String section = "";
    for (Map.Entry<Key, String> line : lines.entrySet()) {
      String own = line.getKey().dotted().split("\\.")[0];
      text.append(own.equals(section) ? "" : own + ":\n").append(line.getValue());
      section = own;
    }
    return text.toString();
  }

  /** A whole number stays as it is; any other gets four digits. */
  void set(Key key, double value, String source) {
    BigDecimal number = BigDecimal.valueOf(value).stripTrailingZeros();
    String text = (number.scale() > 0 ? number.round(new MathContext(4)) : number).toPlainString();
    try {
      key.parse(text);
    } catch (BadInputException e) {
      throw new BadInputException(
          key.dotted() + ": " + e.getMessage() + ". Is the GPU busy with something else?", e);
    }
    set(key, text, source);
  }

  void set(Key key, String value, String source) {
    String entry = key.dotted().split("\\.")[1] + ": " + value;
    lines.put(key, String.format(Locale.ROOT, "  %-26s # %s\n", entry, source));
  }

  void scale(Key key, double factor, String by) {
    set(key, kin.real(key) * factor, kin.name() + "'s, scaled by " + by);
  }

  /** A slice is taken to be as large as the kin's. */
  void setL2Bytes(long bytes) {
    double factor = (double) bytes / (double) kin.l2Bytes();
    int partitions = kin.whole(Key.L2_PARTITIONS);
    long slices =
        Math.max(1, Math.round(kin.whole(Key.L2_SLICES) * factor / partitions)) * partitions;
    set(Key.L2_SIZE_MIB, (double) bytes / (1 << 20), "the driver");
    set(Key.L2_SLICES, (double) slices, kin.name() + "'s, scaled by size");
    scale(Key.L2_FABRIC_GB_PER_S, factor, "size");
  }

  /** The smaller carve-outs, and the L1 that the largest leaves, are taken to be the kin's. */
  void setLargestCarveout(int kib) {
    int[] known = Arrays.stream(kin.carveoutsBytes()).map(bytes -> bytes / 1024).toArray();
    int[] own =
        IntStream.concat(Arrays.stream(known).filter(size -> size < kib), IntStream.of(kib))
            .toArray();
    set(Key.SHARED_CARVEOUTS_KIB, Arrays.toString(own), "the largest from the driver");
    set(
        Key.L1_SIZE_KIB,
        kin.whole(Key.L1_SIZE_KIB) - known[known.length - 1] + kib,
        "the largest carve-out and what it leaves on " + kin.name());
  }
}
