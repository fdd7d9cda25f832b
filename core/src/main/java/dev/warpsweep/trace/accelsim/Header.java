package dev.warpsweep.trace.accelsim;

import dev.warpsweep.trace.Dim3;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The {@code -key = value} lines that a kernel's file starts with.
 *
 * @param sharedWindow where generic pointers see shared memory; 0 if the tracer did not say
 */
record Header(
    String kernel,
    Dim3 grid,
    Dim3 block,
    int sharedBytes,
    int registers,
    int binaryVersion,
    int tracerVersion,
    boolean lineInfo,
    long sharedWindow,
    long localWindow) {
  private static final Pattern ENTRY = Pattern.compile("-([^=]+)=(.*)", Pattern.DOTALL);
  private static final Pattern EXTENT =
      Pattern.compile("\\(? *(\\d{1,10}) *, *(\\d{1,5}) *, *(\\d{1,5}) *\\)?");
  private static final int MAX_THREADS = 1024;

  /** Leaves {@code in} on the first line that starts with {@code #}. */
  static Header read(WordReader in) throws IOException {
    String kernel = "kernel";
    Map<String, Dim3> extents = new HashMap<>();
    Map<String, Long> numbers = new HashMap<>();
    while (in.nextLine() && !in.startsWith("#")) {
      Matcher entry = ENTRY.matcher(in.rest());
      if (!entry.matches()) {
        throw in.unexpected("'-key = value' or '#traces format'");
      }
      String key = entry.group(1).strip();
      String value = entry.group(2).strip();
      switch (key) {
        case "kernel name" -> kernel = value;
        case "grid dim", "block dim" -> extents.put(key, extent(in, value, 1));
        case "shmem", "nregs", "binary version", "enable lineinfo", "accelsim tracer version" ->
            numbers.put(key, number(in, value, "(\\d{1,9})(?:\\.\\d+)*", 10));
        case "shmem base_addr", "local mem base_addr" ->
            numbers.put(key, number(in, value, "(?:0x)?(\\p{XDigit}{1,16})", 16));
        default -> {}
      }
    }
    Dim3 grid = extents.get("grid dim");
    Dim3 block = extents.get("block dim");
    if (grid == null || block == null) {
      throw in.error("the header ends here, and lacks '-grid dim' or '-block dim'");
    }
    if (block.count() > MAX_THREADS) {
      throw in.error("found blocks of " + block + " threads, expected at most " + MAX_THREADS);
    }
    return new Header(
        kernel,
        grid,
        block,
        numbers.getOrDefault("shmem", 0L).intValue(),
        numbers.getOrDefault("nregs", 0L).intValue(),
        numbers.getOrDefault("binary version", 0L).intValue(),
        numbers.getOrDefault("accelsim tracer version", 0L).intValue(),
        numbers.getOrDefault("enable lineinfo", 0L) != 0,
        numbers.getOrDefault("shmem base_addr", 0L),
        numbers.getOrDefault("local mem base_addr", 0L));
  }

  /** Three numbers within CUDA's limits for a grid, none of them below {@code least}. */
  static Dim3 extent(WordReader in, String text, int least) {
    Matcher xyz = EXTENT.matcher(text);
    if (xyz.matches() && Long.parseLong(xyz.group(1)) <= Integer.MAX_VALUE) {
      int[] sides = IntStream.rangeClosed(1, 3).map(i -> Integer.parseInt(xyz.group(i))).toArray();
      if (IntStream.of(sides).allMatch(side -> side >= least) && (sides[1] | sides[2]) <= 0xffff) {
        return new Dim3(sides[0], sides[1], sides[2]);
      }
    }
    throw in.unexpected("x,y,z within CUDA's limits");
  }

  int warpsPerBlock() {
    return block.warps();
  }

  private static long number(WordReader in, String text, String form, int radix) {
    Matcher number = Pattern.compile(form).matcher(text);
    if (!number.matches()) {
      throw in.unexpected("a number after '='");
    }
    return Long.parseUnsignedLong(number.group(1), radix);
  }
}
