package dev.warpsweep.capture.execute;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes a kernel {@code k<seed>} out of the functions of {@code both_sides.h}. A host compiler
 * makes of it a function that runs the grid's threads one by one. Each thread fills a cell of
 * shared memory, and after a barrier runs statements that show values.
 */
final class RandomKernel {
  private static final String INTEGERS = "i8 u8 i16 u16 i32 u32 i32 u32 i64 u64";

  // In a form, @T is the type wanted, @U the unsigned one that it is computed in, and @M its bits
  // less one. @x is a value of that type, @n one of any integer type, @f of any floating type, @k
  // a number and @c a condition. A type's own name gives a value of it.
  private static final String ARITHMETIC =
      """
      (@U)@x + (@U)@x
      (@U)@x - (@U)@x
      (@U)@x + (@U)@n - (@U)@x
      (@U)@x * (@U)@x
      (@U)@n * (@U)@n + (@U)@x
      ((@U)@n << (@k & @M)) + (@U)@x
      (@U)@x - ((@U)@n << (@k & @M))
      0 - (@U)@x
      magnitude<@T>(@x)
      @x & @x
      @x | ~@x
      (@x ^ @x) & @n
      (@U)@x << (@n & @M)
      @x >> (@n & @M)
      @x >> (@k & @M)
      quotient<@T>(@x, @x)
      rest<@T>(@x, @x)
      quotient<@T>(@x, @k)
      rest<@T>(@x, @k)
      least<@T>(@x, @x)
      greatest<@T>(@x, least<@T>((@U)@x + (@U)@x, @x))
      @c ? @x : @x
      (@U)@x + (@c)
      @n
      @intrinsic
      @intrinsic
      @intrinsic
      @memory
      @memory
      @call
      whole<@T>(@f)
      bitsOf(@f)
      """;
  private static final String INTRINSICS =
      """
      ones(@n)
      leading32(@n) + lowest64(@n)
      leading64(@n) - lowest32(@n)
      reversed(@n)
      highU32(@n, @n)
      highI32(@n, @n)
      highU64(@n, @n)
      highI64(@n, @n)
      product24(@n, @n)
      mean(@n, @n)
      distance(@n, @n, @n)
      funnelLeft(@n, @n, @n)
      funnelRight(@n, @n, @n & 63)
      permuted((u32)@n, (u32)@n, (u32)@n)
      dot(@n, @n, @n)
      bytewiseSum((u32)@n, (u32)@n)
      halfwiseLeast((u32)@n, (u32)@n)
      """;
  private static final String FLOATS =
      """
      @x + @x
      @x - @x
      @x * -@x
      fma(@x, @x, -@x)
      ratio<@T>(@x, @x)
      sqrt(fabs(@x))
      fmin(@x, @x)
      fmax(@x, @x)
      rint(@x)
      floor(@x) + ceil(@x)
      trunc(@x)
      @c ? @x : @x
      @n
      @n
      @f
      halfSum(@f32, @f32)
      halfProduct(@f32, @f32)
      """;
  private static final String CONDITIONS =
      """
      @x < @x
      @x >= @x
      @x <= (@T)@k
      (@x & 3) == 1
      (@x & 64) != 0
      @x != @x
      @x > @x && (@n & 1)
      (@n & 2) || @x == @x
      @f < @f
      !(@f >= @f)
      """;
  private static final String MEMORY =
      """
      own[@n & 7]
      cells[(u32)@n % @cells]
      (@c ? own : cells)[@n & 7]
      shorts[@n & 7]
      longs[@n & 3]
      words[@n & 7]
      bytes[@n & 7]
      """;
  private static final String CALLS =
      """
      first@K(probe, @n, @n, own)
      second@K(probe, @n, @n, @c ? own : cells)
      recursive@K(probe, @n, @n & 3, cells)
      functions@K[@n & 1](probe, @n, @n, own)
      """;
  private static final String SIMPLE_STATEMENTS =
      """
      @assignment
      @assignment
      @assignment
      show(probe, fold(@n));
      own[@n & 7] = @n;
      if (@c) @assignment
      @invocation
      """;

  // Here @s is a list of statements, and @i the counter of the loop.
  private static final String COMPOUND_STATEMENTS =
      """
      if (@c) { @s } else { @s }
      if (@c) { @s }
      if (@c) { show(probe, fold(@n)); if (@c) return @n; }
      for (u32 @i = @n & 7; @i > 0; @i--) { @s }
      for (u32 @i = 0; @i < (block & 3) + 3; @i++) { @assignment if (@c) continue; @s if (@c) break; }
      { u32 @i = 0; do { @s } while (++@i < 5 && (@c)); }
      switch (@n & 7) { case 0: @s break; case 1: case 5: @assignment case 2: show(probe, 2); break; case 3: show(probe, 3); @assignment break; case 4: show(probe, 4); case 6: @assignment break; default: show(probe, 7); }
      """;
  private static final String KERNEL =
      """
      typedef @cell Cell@K;
      CALLED u64 first@K(const u8* probe, u64 seed, u32 block, const Cell@K* cells) { @leaf }
      CALLED u64 second@K(const u8* probe, u64 seed, u32 block, const Cell@K* cells) { @leaf }
      CALLED u64 recursive@K(const u8* probe, u64 seed, u32 block, const Cell@K* cells) {
        if (block > 0) seed += recursive@K(probe, seed * 5 + 1, block - 1, cells);
        @leaf
      }
      GLOBAL u64 (*functions@K[2])(const u8*, u64, u32, const Cell@K*) = {first@K, second@K};
      INLINE u64 body@K(const u8* probe, u64 seed, u32 block, const Cell@K* cells) { @body }
      #define START@K(id) ((id) * @multiplier + @k)
      #ifdef __CUDACC__
      extern "C" __global__ void k@K(const u8* probe, u32 zero) {
        __shared__ Cell@K cells[THREADS];
        cells[threadIdx.x] = START@K(threadIdx.x + 7ull);
        __syncthreads();
        show(probe, fold(body@K(probe, START@K((u64)threadIdx.x), blockIdx.x + zero, cells)));
      }
      #else
      static void k@K() {
        Cell@K cells[THREADS];
        kernel = @K;
        for (u64 id = 0; id < THREADS; id++) cells[id] = START@K(id + 7);
        for (u32 block = 0; block < BLOCKS; block++)
          for (u64 id = 0; id < THREADS; id++) {
            thread = block * WARPS * 32 + id;
            show(0, fold(body@K(0, START@K(id), block, cells)));
          }
      }
      #endif
      """;

  private final int seed;
  private final Choices choose;
  private final List<String> types = new ArrayList<>();
  private boolean mayCall;

  /** Whether the statement at hand has a call. Two could be made in either order. */
  private boolean hasCall;

  /** Whether values may depend only on the block, which puts them on the uniform datapath. */
  private boolean uniform;

  private int loops;

  private RandomKernel(int seed) {
    this.seed = seed;
    choose = new Choices(seed);
  }

  /** A whole source, whose {@code main} prints each kernel, thread and value shown. */
  static String source(int[] seeds) {
    return Sources.resource("both_sides.h")
        + IntStream.of(seeds)
            .mapToObj(seed -> new RandomKernel(seed).write())
            .collect(Collectors.joining())
        + IntStream.of(seeds)
            .mapToObj(seed -> "k" + seed + "();")
            .collect(Collectors.joining("", "#ifndef __CUDACC__\nint main() {", "}\n#endif\n"));
  }

  private String write() {
    return Choices.fill(
        KERNEL,
        hole ->
            switch (hole) {
              case "K" -> "" + seed;
              case "cell" -> choose.word(INTEGERS);
              case "multiplier" -> choose.word("1 3 0x9e3779b97f4a7c15ull 0x61c88647f1234567ull");
              case "leaf" -> function(2, 1, false);
              case "body" -> function(5, 5, true);
              default -> number();
            });
  }

  private String function(int variables, int statements, boolean isBody) {
    StringBuilder text = new StringBuilder("\nCell" + seed + " own[8];\n");
    text.append("for (u32 at = 0; at < 8; at++) own[at] = seed >> 3 * at;\n");
    types.clear();
    mayCall = false;
    for (int at = 0; at < variables; at++) {
      String type = choose.word(INTEGERS);
      uniform = isBody && at == 0;
      String value = uniform ? value(type, 2) : "seed >> " + choose.below(24);
      text.append("%s v%d = %s;\n".formatted(type, at, value));
      types.add(type);
    }
    uniform = false;
    mayCall = isBody;
    for (int at = 0; at < statements; at++) {
      text.append(statement(isBody ? 2 : choose.below(2))).append('\n');
    }
    // With small factors CUDA 13.0 makes a 32-bit dot product of this sum, and gets its sign wrong.
    return text
        + IntStream.range(0, variables)
            .mapToObj(at -> "(u64)v" + at + " * " + (1_000_003 + 2000 * at))
            .collect(Collectors.joining(" + ", "return ", ";\n"));
  }

  private String statement(int depth) {
    String counter = "trip" + loops++;
    return choose.form(
        depth > 0 && choose.oneIn(2) ? COMPOUND_STATEMENTS : SIMPLE_STATEMENTS,
        hole -> {
          // The two sides of an assignment to an array may be worked out in either order too.
          hasCall = hole.equals("n");
          int variable = choose.below(types.size());
          return switch (hole) {
            case "s" -> statement(depth - 1) + "\n" + statement(depth - 1);
            case "invocation" -> "v%d += %s;".formatted(variable, "(u64)" + call("u64"));
            case "i" -> counter;
            case "assignment" -> "v%d = %s;".formatted(variable, value(types.get(variable), 2));
            default -> filler(hole, choose.word(INTEGERS), 1);
          };
        });
  }

  private String value(String type, int depth) {
    String text;
    if (depth > 0) {
      text =
          choose.form(
              type.startsWith("f") ? FLOATS : ARITHMETIC, hole -> filler(hole, type, depth - 1));
    } else if (uniform) {
      text = "(block + 1) * " + number() + " + " + number();
    } else if (choose.oneIn(6)) {
      text = type.startsWith("f") ? choose.word("0.1 -2.5 1e-40 3e30 1000.3") : number();
    } else {
      text = "v" + choose.below(types.size());
    }
    return "(" + type + ")(" + text + ")";
  }

  private String filler(String hole, String type, int depth) {
    boolean wide = type.endsWith("64");
    return switch (hole) {
      case "K" -> "" + seed;
      case "T" -> type;
      case "U" -> wide ? "u64" : "u32";
      case "M" -> wide ? "63" : "31";
      case "k" -> number();
      // A called function may have been given a thread's own array.
      case "cells" -> mayCall ? "THREADS" : "7";
      case "x" -> value(type, depth);
      case "n" -> value(choose.word(INTEGERS), depth);
      case "f" -> value(choose.word("f32 f32 f64"), Math.max(depth, choose.below(2)));
      case "f32" -> value("f32", 0);
      case "c" -> {
        String compared = choose.word(INTEGERS);
        yield "(" + choose.form(CONDITIONS, inner -> filler(inner, compared, 0)) + ")";
      }
      case "intrinsic" -> choose.form(INTRINSICS, inner -> filler(inner, type, depth));
      case "memory" ->
          uniform ? "shorts[block]" : choose.form(MEMORY, inner -> filler(inner, type, depth));
      default -> call(type);
    };
  }

  private String call(String type) {
    if (!mayCall || hasCall) {
      return value(type, 0);
    }
    hasCall = true;
    return choose.form(CALLS, inner -> filler(inner, type, 0));
  }

  private String number() {
    return choose.word(
            "1 2 3 5 7 8 12 16 24 31 33 100 255 1000 65537 -1 -7 -256 0x7fffffff 0x80000000"
                + " 0x100000001 0x9e3779b97f4a7c15")
        + "ull";
  }
}
