package dev.warpsweep.capture.instrument;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes a random kernel of guarded loads, stores and loops. No two share an address, which would
 * save a load.
 */
final class GuardedKernel {
  private static final List<String> GUARDS =
      List.of("x >= 3", "y > 0", "y < 2 * trips", "(x & 2) == 0", "x < 3 * trips && y > 1");
  private static final List<String> TRIPS = List.of("3", "trips", "x % 7");

  private final SplittableRandom random;
  private int accesses;

  GuardedKernel(long seed) {
    random = new SplittableRandom(seed);
  }

  String source(String name) {
    return """
      extern "C" __global__ void %s(const int* __restrict__ in, int* __restrict__ out, int trips) {
        int i = blockIdx.x * 48 + threadIdx.x, x = i %% 24, y = i / 24;
        int s = 0;
        %s
        out[i] = s;
      }
      """
        .formatted(name, statements(5, 0, "i"));
  }

  private String statements(int count, int depth, String index) {
    return Stream.generate(() -> statement(depth, index))
        .limit(count)
        .collect(Collectors.joining("\n"));
  }

  private String statement(int depth, String index) {
    int kind = random.nextInt(depth < 2 ? 12 : 5);
    if (kind < 5) {
      String element = "[%s + %d]".formatted(index, ++accesses * 8192);
      return kind == 0 ? "out" + element + " = s;" : "s = max(s, in" + element + ");";
    } else if (kind < 11) {
      return "if (%s) { %s }".formatted(pick(GUARDS), statements(1 + kind % 2, depth + 1, index));
    }
    String counter = "k" + depth;
    return "for (int %1$s = 0; %1$s < %2$s; %1$s++) { %3$s }"
        .formatted(
            counter,
            pick(TRIPS),
            statements(2, depth + 1, "%s + %s * %d".formatted(index, counter, 512 >> 3 * depth)));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
