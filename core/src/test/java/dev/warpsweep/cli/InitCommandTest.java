package dev.warpsweep.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.warpsweep.capture.Compiled;
import dev.warpsweep.capture.Workloads;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.workload.Allocation;
import dev.warpsweep.workload.Argument;
import dev.warpsweep.workload.Variant;
import dev.warpsweep.workload.Workload;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitCommandTest {
  @TempDir Path folder;
  private final StringWriter said = new StringWriter();

  private int init(String source, String... options) throws IOException {
    Path file = Files.writeString(folder.resolve("it's mine.cu"), source);
    String[] args =
        Stream.concat(Stream.of("init", file.toString()), Stream.of(options))
            .toArray(String[]::new);
    return Main.commandLine()
        .setOut(new PrintWriter(said))
        .setErr(new PrintWriter(said))
        .execute(args);
  }

  private Variant first(String kernel) {
    return Workload.read(folder.resolve(kernel + ".yaml")).variants(Map.of()).get(0);
  }

  @Test
  void eachParameterBecomesAnArgumentOfItsType() throws IOException {
    assertThat(
            init(
                """
        // __global__ void old(int n) {}
        extern "C" __global__ void __launch_bounds__(1024) axpy(

        #ifndef WIDE
            unsigned int n,
        #else
            size_t n,
        #endif
            double a, const float4 *__restrict__ x, float y[]) { y[threadIdx.x] = 0; }
        """))
        .isZero();
    Variant variant = first("axpy");
    assertThat(variant.launches().get(0).arguments())
        .extracting(Argument::name)
        .containsExactly("n", "a", "x", "y");
    assertThat(variant.launches().get(0).arguments())
        .extracting(Argument::size)
        .containsExactly(4, 8, 8, 8);
    assertThat(variant.buffers())
        .extracting(Allocation::bytes)
        .containsExactly(16L << 20, 4L << 20);
    assertThat(variant.source().defines()).isEmpty();
  }

  @Test
  void templatesMacrosAndASecondDimensionBecomeParameters() throws IOException {
    assertThat(
            init(
                """
        #ifndef PAD
        #define PAD 1
        #endif
        __global__ void other() {}
        template <typename T, int TILE = 8>
        static __global__ void flip(T *out) { out[threadIdx.y] = PAD; }
        """,
                "--kernel",
                "flip"))
        .isZero();
    Variant variant = first("flip");
    assertThat(variant.launches().get(0).kernel()).isEqualTo("flip<float, 8>");
    assertThat(variant.launches().get(0).block()).isEqualTo(new Dim3(8, 8, 1));
    assertThat(variant.source().defines()).isEqualTo(Map.of("PAD", "1"));
  }

  @Test
  void aKernelsOwnTileSizeShapesTheLaunchAndIsSweptOnlyIfItCanBeSet() throws IOException {
    String kernel = "__global__ void %s(int *p) { p[blockIdx.x * TILE + threadIdx.y] = 0; }";
    assertThat(init("#define TILE 16 // a side\r\n" + kernel.formatted("fixed"))).isZero();
    assertThat(Workload.read(folder.resolve("fixed.yaml")).variants(Map.of()))
        .singleElement()
        .satisfies(only -> assertThat(only.launches().get(0).block()).hasToString("16x16x1"));
    assertThat(init("#ifndef TILE\n#define TILE 16\n#endif\n" + kernel.formatted("free"))).isZero();
    assertThat(init("constexpr int TILE = 4;" + kernel.formatted("constant"))).isZero();
    assertThat(first("constant").launches().get(0).block()).hasToString("4x4x1");
    assertThat(init(kernel.formatted("unset"))).isZero();
    assertThat(first("unset").source().defines()).isEqualTo(Map.of("TILE", "8"));
    assertThat(first("free").source().defines()).isEqualTo(Map.of("TILE", "8"));
    assertThat(first("free").launches().get(0).grid()).hasToString("64x64x1");
  }

  @Test
  void typesComeFromTheHeadersNextDoorAndAreLaidOutAsTheCompilerDoes() throws IOException {
    new Workloads(folder)
        .write(
            "inc/types.h",
            """
        #ifndef TYPES_H
        #define TYPES_H 1
        #define TAPS 3
        typedef float real;
        using index_t = std::uint16_t;
        enum class Mode : unsigned char { ADD, MUL };
        typedef struct { int width, height; const real *at; } Matrix;
        struct Node { char tag; double mass; Node *next; };
        struct Options {
          Mode mode; float4 tint; real taps[TAPS] = {1, 2, 1};
          static constexpr int MOST = 4;
          __device__ real first() const { return taps[0]; }
        };
        #endif
        """);
    assertThat(
            init(
                """
        #include <cstdint>
        #include "inc/types.h"
        const char *text = "__global__ void fake(int n) {}";
        namespace outer { namespace inner {
        __global__ void k(Matrix a, Matrix b, Options o, index_t i, Node *nodes) {
          nodes[threadIdx.x].mass = a.at[i] + b.at[i] + o.first();
        } }
        template <class T> __device__ T unused();
        }
        """))
        .isZero();
    Variant variant = first("k");
    assertThat(variant.launches().get(0).kernel()).isEqualTo("outer::inner::k");
    assertThat(variant.launches().get(0).arguments())
        .extracting(Argument::size)
        .containsExactly(16, 16, 48, 2, 8);
    assertThat(variant.buffers())
        .extracting(Allocation::bytes)
        .containsExactly(4L << 20, 4L << 20, 24L << 20);
    assertThat(new Workloads(folder).compile(folder.resolve("k.yaml")))
        .allMatch(Compiled.Ready.class::isInstance);
  }

  @Test
  void theWayAKernelIndexesGivesTheShapeOfItsDataAndGrid() throws IOException {
    String source =
        """
        __global__ void thread_a_row(float *m, int cols) {
          m[(blockIdx.x * blockDim.x + threadIdx.x) * cols] = 0; }
        __global__ void block_a_row(float *m, int cols) { m[blockIdx.x * cols + threadIdx.x] = 0; }
        __global__ void volume(float *v) { v[threadIdx.z] = 0; }
        """;
    Map.of("thread_a_row", "8x1x1", "block_a_row", "512x1x1", "volume", "16x32x128")
        .forEach(
            (kernel, grid) -> {
              assertThatNoException().isThrownBy(() -> init(source, "--kernel", kernel));
              assertThat(first(kernel).launches().get(0).grid()).hasToString(grid);
            });
    assertThat(first("thread_a_row").buffers().get(0).bytes()).isEqualTo(4 * 512 * 512);
    assertThat(first("volume").buffers().get(0).bytes()).isEqualTo(4 * 128 * 128 * 128);
  }

  @Test
  void itNeitherGuessesTheKernelNorOverwritesAFile() throws IOException {
    String source = "__global__ void a() {} __global__ void b() {}";
    assertThat(init(source)).isEqualTo(2);
    assertThat(said.toString()).contains("choose one of a, b");
    Files.writeString(folder.resolve("a.yaml"), "mine");
    assertThat(init(source, "--kernel", "a")).isEqualTo(2);
    assertThat(folder.resolve("a.yaml")).hasContent("mine");
  }
}
