package dev.warpsweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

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
            unsigned int n, double a, const float4 *__restrict__ x, float y[]) { y[threadIdx.x] = 0; }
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
    assertThat(variant.launches().get(0).kernel()).isEqualTo("flip<float, 16>");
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
  void itNeitherGuessesTheKernelNorOverwritesAFile() throws IOException {
    String source = "__global__ void a() {} __global__ void b() {}";
    assertThat(init(source)).isEqualTo(2);
    assertThat(said.toString()).contains("choose one of a, b");
    Files.writeString(folder.resolve("a.yaml"), "mine");
    assertThat(init(source, "--kernel", "a")).isEqualTo(2);
    assertThat(folder.resolve("a.yaml")).hasContent("mine");
  }
}
