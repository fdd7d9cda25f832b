package dev.warpsweep.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpsweep.BadInputException;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Dim3;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadTest {
  private static final String SHAPE = "kernel: k\ngrid: 1\nblock: 32\n";

  @TempDir Path folder;

  private List<Variant> variants(String text, String... overrides) throws IOException {
    Files.writeString(folder.resolve("k.cu"), "");
    Path file = Files.writeString(folder.resolve("my.work.yaml"), "source: k.cu\n" + text);
    return Workload.read(List.of(file), Axes.parse("--param", List.of(overrides)))
        .get(0)
        .variants(Map.of("sms", 132));
  }

  private static ByteBuffer bytes(Argument argument) {
    return ByteBuffer.wrap(argument.bytes(buffer -> 1000 + buffer)).order(ByteOrder.LITTLE_ENDIAN);
  }

  @Test
  void aVariantIsNamedByItsSweptParametersInFileOrder() throws IOException {
    List<Variant> variants =
        variants(
            """
        kernel: k
        params: {BY: [2, 8], N: 100, BX: [16, 32]}
        where: BX * BY <= 128
        grid: ["ceil_div(N, BX)", arch.sms]
        block: [BX, BY]
        """);
    assertThat(variants)
        .extracting(Variant::name)
        .containsExactly("BY=2;BX=16", "BY=2;BX=32", "BY=8;BX=16");
    assertThat(variants.get(1).workload()).isEqualTo("my.work");
    assertThat(variants.get(1).launches().get(0).grid()).isEqualTo(new Dim3(4, 132, 1));
    assertThat(variants.get(1).source().defines())
        .isEqualTo(Map.of("BY", "2", "N", "100", "BX", "32"));
    assertThat(variants(SHAPE)).extracting(Variant::name).containsExactly("default");
  }

  @Test
  void anOverrideKeepsAnAxisAndMakesOneOfSeveralValues() throws IOException {
    String text = SHAPE + "params: {N: 1, TILE: [8, 16]}";
    assertThat(variants(text, "TILE=4", "N=9")).extracting(Variant::name).containsExactly("TILE=4");
    assertThat(variants(text, "TILE=4", "N=2,3"))
        .extracting(Variant::name)
        .containsExactly("N=2;TILE=4", "N=3;TILE=4");
    assertThatThrownBy(() -> variants(text, "tile=4")).hasMessageContaining("did you mean 'TILE'?");
  }

  @Test
  void aFixedSizeThatIsSweptFromTheCommandLineIsAProblem() throws IOException {
    String text =
        SHAPE
            + """
        params: {N: 64, B: 2}
        args: [{name: in, type: int8, count: N}, {name: out, type: int8, count: N / B}]
        """;
    assertThat(variants(text, "N=64,128", "B=2,4").get(0).problem()).containsExactly("N");
  }

  @Test
  void aListOfSizesIsAProblemAndPaddingRoundingTypesAndScratchAreNot() throws IOException {
    String text =
        SHAPE
            + """
        params: {N: [1000, 1024], K: [1, 2], PAD: [0, 1, 32], TILE: [16, 256], T: [half, double], SPLIT: [2, 64]}
        buffers:
          - {name: in, type: T, count: "ceil_div(N, TILE) * TILE * (N + PAD)", fill: random}
          - {name: taps, type: T, count: 2 * K + 1, fill: random}
          - {name: partial, type: T, count: SPLIT * N * N}
        launches: [{kernel: first}, {kernel: second}]
        """;
    assertThat(variants(text).get(0).problem()).containsExactly("N", "K");
    assertThat(variants(text + "problem: []").get(0).problem()).isEmpty();
    String tied =
        "params: {M: [8, 64], N: [8, 64], B: [1, 2]}\nwhere: M == N\nargs: [{name: a, type: int8, count: M * N}]";
    assertThat(variants(SHAPE + tied).get(0).problem()).containsExactly("M", "N");
  }

  @Test
  void aListOfDataSetsIsAProblem() throws IOException {
    Files.write(folder.resolve("a.bin"), new byte[8]);
    Files.write(folder.resolve("b.bin"), new byte[9]);
    String text = "params: {SET: [a.bin, b.bin]}\nargs: [{name: a, type: int8, file: SET}]";
    assertThat(variants(SHAPE + text).get(0).problem()).containsExactly("SET");
  }

  @Test
  void aTemplateTakesTheParametersAndDefinesNone() throws IOException {
    Variant variant =
        variants(
                """
        kernel: gemm<T, BM>
        params: {T: [double], BM: 64}
        grid: 1
        block: BM
        args: [{name: a, type: T, count: BM}]
        """)
            .get(0);
    assertThat(variant.launches().get(0).kernel()).isEqualTo("gemm<double, 64>");
    assertThat(variant.source().defines()).isEmpty();
    assertThat(variant.buffers().get(0).bytes()).isEqualTo(512);
  }

  @Test
  void aListOfKernelsIsAnAxis() throws IOException {
    List<Variant> variants = variants("kernel: [a, b]\ngrid: 1\nblock: 1");
    assertThat(variants).extracting(Variant::name).containsExactly("kernel=a", "kernel=b");
    assertThat(variants.get(1).launches().get(0).kernel()).isEqualTo("b");
    assertThat(variants.get(1).source().defines()).isEmpty();
  }

  @Test
  void launchesShareNamedBuffersAndTheKeysAboveThem() throws IOException {
    Variant variant =
        variants(
                """
        block: 64
        buffers: [{name: a, type: int32, count: 4}, {name: b, type: int32, count: 4}]
        launches:
          - {kernel: first, grid: 2, args: [b, {type: int32, value: -5}], repeat: 2}
          - {kernel: second, grid: 1, block: 32, args: [a, b]}
        """)
            .get(0);
    assertThat(variant.buffers()).extracting(Allocation::name).containsExactly("a", "b");
    assertThat(variant.launches()).extracting(call -> call.block().x()).containsExactly(64, 64, 32);
    assertThat(bytes(variant.launches().get(1).arguments().get(0)).getLong()).isEqualTo(1001);
    assertThat(bytes(variant.launches().get(1).arguments().get(1)).getInt()).isEqualTo(-5);
  }

  @Test
  void aLoopsIndexChoosesBuffersValuesAndShapes() throws IOException {
    List<KernelCall> launches =
        variants(
                SHAPE
                    + """
        buffers: [{name: a, type: int32, count: 4}, {name: b, type: int32, count: 4}]
        launches:
          - repeat: 3
            index: step
            args: ["step % 2 ? b : a", {type: int32, value: 10 * step}]
            launches:
              - {kernel: "relax<step>"}
              - {repeat: step, index: level, grid: 8 >> level}
        """)
            .get(0)
            .launches();
    assertThat(launches)
        .extracting(
            call ->
                "%s %d %d %d"
                    .formatted(
                        call.kernel(),
                        call.grid().x(),
                        bytes(call.arguments().get(0)).getLong(),
                        bytes(call.arguments().get(1)).getInt()))
        .containsExactly(
            "relax<0> 1 1000 0",
            "relax<1> 1 1001 10",
            "k 8 1001 10",
            "relax<2> 1 1000 20",
            "k 8 1000 20",
            "k 4 1000 20");
  }

  @Test
  void pointersLeadIntoBuffersWhereverThoseLie() throws IOException {
    List<Allocation> buffers =
        variants(
                SHAPE
                    + """
        buffers: [{name: a, type: float32, count: 300}, {name: b, type: int8, count: 1}]
        args:
          - {name: both, points_to: [b, a]}
          - {name: batch, points_to: a, count: 3, fill: iota, step: 100}
          - {name: ring, points_to: ring, value: [1, 0]}
        """)
            .get(0)
            .buffers();
    long[] bases = Allocation.layOut(buffers).stream().mapToLong(Buffer::base).toArray();
    assertThat(addresses(buffers.get(2))).containsExactly(bases[1], bases[0]);
    assertThat(addresses(buffers.get(3))).containsExactly(bases[0], bases[0] + 400, bases[0] + 800);
    assertThat(addresses(buffers.get(4))).containsExactly(bases[4] + 8, bases[4]);
    assertThat(addresses(buffers.get(3).at(buffer -> 5000 + buffer)))
        .containsExactly(5000, 5400, 5800);
  }

  /** Element by element, since any range must come out the same. */
  private static long[] addresses(Allocation buffer) {
    ByteBuffer out = ByteBuffer.allocate((int) buffer.bytes());
    LongStream.range(0, buffer.count()).forEach(index -> buffer.write(index, 1, out));
    return IntStream.range(0, (int) buffer.count())
        .mapToLong(index -> out.getLong(8 * index))
        .toArray();
  }

  @Test
  void aLaunchMayBeCooperativeInClustersAndTakeTensorMaps() throws IOException {
    List<Variant> variants =
        variants(
            """
        kernel: k
        params: {C: [1, 2, 3], W: [64, 128]}
        grid: 4
        block: 32
        cluster: C
        cooperative: C == 1
        args: [{name: a, type: float16, tensor_map: [256, 8], box: [W, 2], swizzle: 128}]
        """);
    KernelCall call = variants.get(2).launches().get(0);
    assertThat(call.cluster()).hasToString("2x1x1");
    assertThat(call.cooperative()).isFalse();
    assertThat(variants.get(0).launches().get(0).cooperative()).isTrue();
    assertThat(call.arguments().get(0).size()).isEqualTo(128);
    assertThat(call.tensorMaps())
        .containsExactly(
            new TensorMapArgument(
                ElementType.FLOAT16,
                List.of(256L, 8L),
                List.of(1L, 256L),
                List.of(64, 2),
                List.of(1, 1),
                128,
                0,
                List.of()));
    assertThat(variants.get(2).buffers().get(0).bytes()).isEqualTo(4096);
    assertThat(variants.get(2).flaw()).isEmpty();
    assertThat(variants.get(3).flaw().orElseThrow()).contains("wider than its swizzle");
    assertThat(variants.get(4).flaw()).contains("cluster 3x1x1 does not divide grid 4x1x1");
  }

  @Test
  void aCubinTakesNothingMeantForTheCompiler() throws IOException {
    Files.writeString(folder.resolve("k.cubin"), "");
    String text = SHAPE + "source: k.cubin\nparams: {N: 1}\n";
    Path file = Files.writeString(folder.resolve("c.yaml"), text);
    Variant.Source source = Workload.read(file).variants(Map.of()).get(0).source();
    assertThat(source.isCubin()).isTrue();
    assertThat(source.defines()).isEmpty();
    Files.writeString(file, text + "max_registers: 32");
    assertThatThrownBy(() -> Workload.read(file).variants(Map.of()))
        .hasMessageContaining("max_registers: has no meaning for a .cubin");
  }

  @Test
  void aStructIsPaddedAsInC() throws IOException {
    Argument struct =
        variants(
                SHAPE
                    + """
        args:
          - name: view
            fields:
              - {name: flag, type: uint8, value: 1}
              - {name: data, type: float32, count: 8}
              - {name: scale, type: float32, value: 1.25}
        """)
            .get(0)
            .launches()
            .get(0)
            .arguments()
            .get(0);
    assertThat(struct.size()).isEqualTo(24);
    assertThat(bytes(struct).getLong(8)).isEqualTo(1000);
    assertThat(bytes(struct).getFloat(16)).isEqualTo(1.25f);
  }

  @Test
  void aShapeThatNoGpuLaunchesIsAFlawOfItsVariantAlone() throws IOException {
    List<Variant> variants = variants("kernel: k\nparams: {T: [32, 33]}\ngrid: 1\nblock: [T, T]");
    assertThat(variants)
        .extracting(variant -> variant.flaw().isPresent())
        .containsExactly(false, true);
  }

  @Test
  void flagsMayBeWrittenAsOnACommandLine() throws IOException {
    assertThat(variants(SHAPE + "flags: -O3 -Xptxas -dlcm=cg -D FAST").get(0).source().flags())
        .containsExactly("-O3", "-Xptxas=-dlcm=cg", "-DFAST");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      shared_byte: 4                                | yaml:5: unknown key 'shared_byte'; did you mean 'shared_bytes'?
      params: {N: 010}                              | yaml:5: params.N: '010' could be octal
      params: {N: []}                               | found an empty list
      where: 1 == 2                                 | keeps none of the variants
      problem: [N]                                  | unknown parameter 'N'
      flags: [-ccbin=other]                         | expected an option that shapes the device code
      flags: ['-DX=$(date)']                        | expected an option that shapes the device code
      include: nowhere                              | no such folder
      args: [{name: a, type: flaot32, count: 1}]    | args[0].type: unknown value 'flaot32'; did you mean 'float32'?
      args: [{name: a, type: int8, value: 128}]     | 128 does not fit in int8
      args: [{name: a, type: int8, count: -1}]      | found -1, expected 0 to
      args: [{name: a, type: int8, count: 1 << 40}] | limit of 256 GiB
      args: [{name: a, type: int8, cuont: 1}]       | did you mean 'count'?
      args: [{name: a, type: int8, count: 1, max: 2}] | has a meaning only with fill: random
      args: [{name: a, type: float3, count: 1}]     | 3 times the count
      args: [{name: a, type: float*, count: 1}]     | 'count' makes it a pointer
      args: [{name:a, type: int8, count: 1}]        | a colon needs a space
      args: [a]                                     | unknown buffer 'a'
      args: [{name: p, points_to: q}]               | unknown buffer 'q'
      args: [{name: p, points_to: p, value: 2}]     | points outside the 1 elements
      launches: [{index: i}]                        | has a meaning only with repeat
      launches: [{repeat: 101, launches: [{repeat: 100}]}] | limit of 10000 launches
      launches: [{repeat: 1 << 60, launches: []}]   | limit of 10000 launches
      launches: [{repeat: 2, index: i, grid: 1 / i}] | for default at i=0, '1 / i' divides by zero
      """)
  void aMistakeIsRefusedWithItsPlace(String line, String message) {
    assertThatThrownBy(() -> variants(SHAPE + line))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void tooManyCombinationsAreRefusedBeforeAnyIsMade() {
    String axes =
        IntStream.range(0, 70)
            .mapToObj(axis -> "P" + axis + ": [1, 2]")
            .collect(Collectors.joining(", "));
    assertThatThrownBy(() -> variants(SHAPE + "params: {" + axes + "}"))
        .hasMessageContaining("limit of 10000000");
    String repeated =
        "params: {N: "
            + IntStream.range(0, 201).boxed().toList()
            + "}\nlaunches: [{repeat: 10000}]";
    assertThatThrownBy(() -> variants(SHAPE + repeated))
        .hasMessageContaining("limit of 2000000 launches");
  }
}
