package dev.warpsweep.workload.t1;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpsweep.trace.Dim3;
import dev.warpsweep.workload.Variant;
import dev.warpsweep.workload.Workload;
import dev.warpsweep.workload.expr.Expression;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class T1Test {
  private static final String FILE =
      """
      {
      \t"ConfigurationSpace": {
      \t\t"TuningParameters": [
      \t\t\t{"Name": "bx", "Type": "int", "Values": "[16] + list(range(32, 64+1, 32))"},
      \t\t\t{"Name": "tile", "Type": "int", "Values": "[2**i for i in range(2)]"},
      \t\t\t{"Name": "width", "Type": "int", "Values": "[5]"}],
      \t\t"Conditions": [{"Expression": "32 <= bx * tile <= 64", "Parameters": ["bx", "tile"]}]},
      \t"KernelSpecification": {
      \t\t"Language": "CUDA", "KernelName": "blur", "KernelFile": "blur.cu",
      \t\t"LocalSize": {"X": "bx"}, "GlobalSize": {"X": "4096 // bx"}, "Stream": null,
      \t\t"ProblemSize": [1000], "GridDivX": ["bx", "tile"],
      \t\t"Arguments": [
      \t\t\t{"Name": "in", "Type": "float2", "MemoryType": "Vector", "FillType": "Random", "Size": "ProblemSize[0] + max(width)"},
      \t\t\t{"Name": "n", "Type": "int32", "MemoryType": "Scalar", "FillValue": 1000.0}]}
      }
      """;

  @TempDir Path folder;

  private List<Variant> variants(String text) throws IOException {
    Files.writeString(folder.resolve("blur.cu"), "");
    Path file = Files.writeString(folder.resolve("blur.json"), text);
    return Workload.read(file).variants(Map.of());
  }

  private static long value(String python) {
    return new Expression(python, PythonParser.parse(python, Map.of()))
        .whole(Map.of("a", 7L, "b", 2L));
  }

  @Test
  void theGridFollowsFromTheProblemSizeWhereThereIsOne() throws IOException {
    List<Variant> variants = variants(FILE);
    assertThat(variants)
        .extracting(Variant::name)
        .containsExactly("bx=16;tile=2", "bx=32;tile=1", "bx=32;tile=2", "bx=64;tile=1");
    assertThat(variants.get(2).launches().get(0).grid()).isEqualTo(new Dim3(16, 1, 1));
    assertThat(variants.get(2).buffers().get(0).count()).isEqualTo(2 * 1005);
    String ktt = FILE.replace("\"ProblemSize\": [1000],", "").replace("ProblemSize[0]", "1");
    assertThat(variants(ktt).get(2).launches().get(0).grid()).isEqualTo(new Dim3(128, 1, 1));
  }

  @Test
  void anEmptyDivisorIsTheBlockSizeAndTheLaunchIsDefinedAsMacros() throws IOException {
    Variant variant =
        variants(FILE.replace("\"GridDivX\": [\"bx\", \"tile\"]", "\"GridDivX\": []")).get(2);
    assertThat(variant.launches().get(0).grid()).isEqualTo(new Dim3(32, 1, 1));
    assertThat(variant.source().defines())
        .isEqualTo(
            Map.of(
                "bx",
                "32",
                "tile",
                "2",
                "width",
                "5",
                "block_size_x",
                "32",
                "block_size_y",
                "1",
                "block_size_z",
                "1",
                "grid_size_x",
                "32",
                "grid_size_y",
                "1",
                "grid_size_z",
                "1"));
  }

  @Test
  void randomFloatsAreNormal() throws IOException {
    ByteBuffer out = ByteBuffer.allocate(8000);
    variants(FILE).get(0).buffers().get(0).write(0, 2000, out);
    double[] values = IntStream.range(0, 2000).mapToDouble(i -> out.getFloat(4 * i)).toArray();
    assertThat(DoubleStream.of(values).filter(x -> x < 0).count()).isBetween(930L, 1070L);
    // 4.55 % of a normal distribution lies more than two deviations out.
    assertThat(DoubleStream.of(values).filter(x -> Math.abs(x) > 2).count()).isBetween(65L, 117L);
  }

  @Test
  void theKernelIsSoughtInTheFolderAboveToo() throws IOException {
    Path source = Files.writeString(folder.resolve("blur.cu"), "");
    Path file =
        Files.writeString(Files.createDirectory(folder.resolve("in")).resolve("a.json"), FILE);
    assertThat(Workload.read(file).variants(Map.of()).get(0).source().path())
        .isEqualTo(source.toRealPath().toString());
  }

  @Test
  void expressionsMeanWhatTheyMeanInPython() {
    assertThat(value("int(a / b * 2)")).isEqualTo(7);
    assertThat(value("-a // b")).isEqualTo(-4);
    assertThat(value("(b - a) % 3")).isEqualTo(1);
    assertThat(value("14 % (a / b) == 0")).isEqualTo(1);
    assertThat(value("not a == 7 or b not in [1, 2]")).isEqualTo(0);
    assertThat(value("1 < a < 5")).isEqualTo(0);
    assertThat(value("math.ceil(a / b) if b ** 2 == 4 else 0")).isEqualTo(4);
    assertThat(PythonParser.values("['x', \"y\"] + [i for i in range(6, 0, -1) if i % 3 == 0]"))
        .containsExactly("x", "y", "6", "3");
  }

  @Test
  void codeIsNeverRunAndAMistakeNamesItsLine() {
    assertThatThrownBy(() -> variants(FILE.replace("\"[5]\"", "\"[open('x')]\"")))
        .hasMessageContaining("blur.json:6: ")
        .hasMessageContaining("unknown function 'open'");
    assertThatThrownBy(() -> variants(FILE.replace("bx * tile <=", "bx * tyle <=")))
        .hasMessageContaining("blur.json:7: ")
        .hasMessageContaining("did you mean 'tile'?");
    assertThatThrownBy(() -> PythonParser.values("range(10**12)"))
        .hasMessageContaining("more than 100000");
  }
}
