package dev.warpsweep.capture.execute;

/**
 * Writes a kernel {@code k<seed>} whose addresses and branches are mostly, but not quite, linear in
 * its block's index and in the counters of its loops.
 */
final class RandomIndexing {
  /** {@code data} has 64 GiB, so any int is a valid index from its middle. */
  static final String PRELUDE =
      """
      #define TOUCH(pointer) asm volatile("{ .reg .b32 t; ld.volatile.u32 t, [%0]; }" ::"l"(pointer))
      typedef unsigned u32;
      typedef long long i64;
      __constant__ int constants[64] = {5, 0, -9, 1000, 3};
      """;

  // In a form, @x is an index, @k a small number, @p a power of two, @c a condition, @s a list of
  // statements, @v a variable, and @i the counter of the loop. a, b and c are parameters.
  private static final String LINEAR =
      """
      @x + @x
      @x + @x
      @x - @x
      @x * @k + @x
      @x * @k + @x
      @x * a + @x
      @x * @p
      b - @x
      @x + @edge
      ~@x
      """;
  private static final String NONLINEAR =
      """
      @x * @x
      @x / @k
      @x % @k
      (u32)@x / @k
      (u32)@x % @k
      @x / a
      (u32)@x % c
      @x / @p
      @x % @p
      @x >> @shift
      (u32)@x >> @shift
      @x << (@x & 3)
      @x & (@p - 1)
      @x & -@p
      @x & 0x55f0
      @x | @k
      @x * @p | threadIdx.x % 4
      @x ^ @k
      @x ^ @x
      @x ^ (@x >> 3 & 7)
      @x & @x
      min(@x, @limit)
      max(@x, @x)
      min(max(@x, 0), @limit)
      abs(@x - @limit)
      @c ? @x : @x
      (short)@x
      (unsigned char)@x
      __umulhi(@x, 0x@high)
      __mulhi(@x, @x)
      ((i64)@x * @large + @x) >> @shift
      __shfl_sync(__activemask(), @x, __ffs(__activemask()) - 1)
      __popc(__ballot_sync(__activemask(), @c))
      __funnelshift_r(@x, @x, @shift)
      __byte_perm(@x, @x, 0x5410)
      (int)(@x * 0.37f)
      table[@x & 63]
      """;
  private static final String CONDITIONS =
      """
      @x < @limit
      @x >= @limit
      @x < @x
      (u32)@x < @limit
      @x == @k
      @x != @x
      (@x & @p) == 0
      @x > 0 && @x < @limit
      (i64)@x * @large < 0x100000000ll
      """;
  private static final String SIMPLE_STATEMENTS =
      """
      TOUCH(data + (int)@x);
      TOUCH(data + (int)@x);
      TOUCH(data + (u32)@x);
      TOUCH(data + ((i64)(int)@x + (int)@x));
      TOUCH(walker); walker += @step;
      TOUCH(walker - (int)@x);
      TOUCH(tile + (@x & 255));
      TOUCH((@c ? tile : data) + threadIdx.x);
      @v = @x;
      @v += @k;
      @v += blockIdx.x;
      TOUCH(data + ring * @p); ring = ring + 1 == @period ? 0 : ring + 1;
      TOUCH(data + phase * @p); phase ^= 1;
      own[@x & 3] = @x;
      @v += own[@x & 3];
      TOUCH(data + constants[@x & 63]);
      """;
  private static final String COMPOUND_STATEMENTS =
      """
      if (@c) { @s }
      if (@c) { @s } else { @s }
      if (@c) return;
      @unroll for (int @i = 0; @i < @trips; @i++) { @s }
      @unroll for (int @i = 0; @i < @trips; @i++) { @s }
      @unroll for (int @i = @trips; @i > 0; @i -= 2) { @s if (@c) break; }
      @unroll for (int @i = threadIdx.x; @i < @trips * 16; @i += 16) { @s }
      @unroll for (i64 @i = 0xfffffff0ll + blockIdx.x; @i < 0x100000000ll + @trips; @i++) { @s }
      """;

  /** Only these may have barriers, since every thread comes to them. */
  private static final String OPENINGS =
      """
      @s
      @s
      @unroll for (int @i = 0; @i < @trips; @i++) { TOUCH(data + (int)@x); __syncthreads(); }
      tile[id] = @x; __syncthreads(); @v = tile[(id + 1) % threads]; __syncthreads();
      for (int @i = 0; @i < @trips; @i++) { tile[id] = @x; __syncthreads(); TOUCH(data + tile[0]); __syncthreads(); }
      { int* mine = cells + (blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z)) * threads + id; *mine = @x; asm volatile("" ::: "memory"); @v = __ldca(mine); }
      """;

  private final Choices choose;
  private int loops;

  /** The variables in scope, apart by spaces. */
  private String names = "x y z x y id blockIdx.x blockIdx.y blockIdx.z";

  private RandomIndexing(int seed) {
    choose = new Choices(seed);
  }

  static String kernel(int seed) {
    RandomIndexing writer = new RandomIndexing(seed);
    return """
        extern "C" __global__ void k%d(int* data, const int* table, int* cells, int a, int b, int c) {
          __shared__ int tile[256];
          int own[4] = {}, ring = 0, phase = 0;
          int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
          int z = blockIdx.z, id = threadIdx.y * blockDim.x + threadIdx.x, threads = blockDim.x * blockDim.y;
          data += (1ll << 33) - 3000;
          int* walker = data + x;
        %s
        %s
        %s
          TOUCH(data + x + y + z);
        }
        """
        .formatted(seed, writer.statement(OPENINGS, 2), writer.statement(2), writer.statement(2));
  }

  /** Its item in a workload's {@code launches}. */
  static String launch(int seed) {
    Choices choose = new Choices(~seed);
    return """
          - {kernel: k%d, grid: [%s], block: [%s], args: [data, table, cells,
              {type: int32, value: %s}, {type: int32, value: %s}, {type: int32, value: %s}]}
        """
        .formatted(
            seed,
            choose.word("70 131 12,9 3,40 6,5,4 1,1,50 2"),
            choose.word("32 64 40 16,4 8,5 1"),
            choose.word("3 64 1000 -5 -4096 100000007"),
            choose.word("17 100 700 2000"),
            choose.word("2 3 5 48 1024"));
  }

  private String statement(int depth) {
    return statement(
        depth > 0 && !choose.oneIn(3) ? COMPOUND_STATEMENTS : SIMPLE_STATEMENTS, depth);
  }

  private String statement(String forms, int depth) {
    String counter = "i" + loops++;
    String outside = names;
    String text =
        choose.form(
            forms,
            hole ->
                switch (hole) {
                  case "s" -> statement(depth - 1) + "\n" + statement(0);
                  case "v" -> choose.word("x y z");
                  case "i" -> {
                    names += " (int)" + counter;
                    yield counter;
                  }
                  case "unroll" -> "\n#pragma unroll " + choose.word("1 1 2 4") + "\n";
                  case "trips" ->
                      choose.word(depth > 1 ? "40 75 (b%97) (blockIdx.x%2+30)" : "3 20 33 (b%41)");
                  default -> filler(hole, 2);
                });
    names = outside;
    return text;
  }

  private String filler(String hole, int depth) {
    return switch (hole) {
      case "x" -> index(depth);
      case "c" -> "(" + choose.form(CONDITIONS, inner -> filler(inner, Math.min(1, depth))) + ")";
      case "k" -> choose.word("1 2 3 5 6 7 10 33 96 1000");
      case "p" -> choose.word("2 4 8 32 256 4096 0x100000 0x4000000");
      case "shift" -> choose.word("1 2 5 8 13 31");
      case "edge" -> choose.word("-1 1 -50 0x7fffff00 0x3ffffc00 (int)0x80000040");
      case "limit" -> choose.word("b b 3 20 300 (b*a)");
      case "large" -> choose.word("3000001ll 0x4000000ll -77777777ll");
      case "high" -> choose.word("80000000 cccccccd 1000000");
      case "step" -> choose.word("1 32 -7 a%1000 -70001 blockIdx.x");
      default -> choose.word("2 3 4 5");
    };
  }

  private String index(int depth) {
    if (depth == 0 || choose.oneIn(4)) {
      return "(int)" + choose.word(names);
    }
    return "(int)("
        + choose.form(choose.oneIn(3) ? NONLINEAR : LINEAR, hole -> filler(hole, depth - 1))
        + ")";
  }
}
