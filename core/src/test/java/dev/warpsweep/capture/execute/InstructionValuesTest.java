package dev.warpsweep.capture.execute;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.capture.program.Program;
import dev.warpsweep.compile.Cubin;
import java.nio.LongBuffer;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * On every target, what the assembler makes of an instruction computes what the PTX manual says.
 */
class InstructionValuesTest {
  private static final Pattern OPAQUE = Pattern.compile("(##?)([-\\w.]+)");
  private static final String KERNEL =
      """
      .entry k%d(.param .u64 first, .param .u64 second, .param .u32 number) {
        .reg .pred p<4>; .reg .b16 h<4>; .reg .b32 r<4>, id, zero32; .reg .b64 d<4>, in, own, out, zero64;
        ld.param.u64 in, [first]; ld.param.u64 out, [second]; mov.u32 id, %%tid.x;
        mad.wide.u32 own, id, 16, in; add.u64 own, own, 16; mad.wide.u32 out, id, 8, out;
        ld.global.u64 zero64, [own+8]; cvt.u32.u64 zero32, zero64;
        %s
        st.global.%s;
      }
      """;

  @TestFactory
  Stream<DynamicTest> anInstructionComputesWhatTheManualSays() {
    return Sources.TARGETS.stream().flatMap(InstructionValuesTest::tests);
  }

  private static Stream<DynamicTest> tests(String target) {
    List<String[]> cases =
        Sources.resource("instructions.txt")
            .lines()
            .filter(line -> !line.startsWith("//"))
            .map(line -> line.split(" => "))
            .filter(row -> row.length < 3 || Integer.parseInt(row[2]) <= Cubin.generation(target))
            .toList();
    StringBuilder ptx = new StringBuilder(".version 8.8\n.target " + target + "\n");
    ptx.append(".address_size 64\n.const .b32 table[2] = {5, 6};\n");
    StringBuilder workload =
        new StringBuilder(
            """
            grid: 1
            block: 32
            shared_bytes: 48
            buffers: [{name: in, type: int64, count: 66}, {name: out, type: int64, count: 32}]
            args: [in, out, {type: int32, value: 77}]
            launches:
            """);
    for (int at = 0; at < cases.size(); at++) {
      String code = cases.get(at)[0];
      ptx.append(
          KERNEL.formatted(
              at, withRegisters(code), code.contains(" d0,") ? "u64 [out], d0" : "u32 [out], r0"));
      workload.append("  - {kernel: k" + at + "}\n");
    }
    Program program =
        Sources.program(Sources.write("k.ptx", ptx.toString()), workload.toString(), target);
    return IntStream.range(0, cases.size())
        .mapToObj(
            at ->
                DynamicTest.dynamicTest(
                    "%s k%d: %s".formatted(target, at, cases.get(at)[0]),
                    () -> check(Outcome.inFull(program, at), cases.get(at)[1])));
  }

  private static void check(Outcome outcome, String expected) {
    int lanes = expected.split(" ").length;
    LongBuffer results = outcome.bytes(1, lanes * Long.BYTES).asLongBuffer();
    assertThat(
            IntStream.range(0, lanes)
                .mapToObj(lane -> Long.toHexString(results.get(lane)))
                .collect(Collectors.joining(" ")))
        .isEqualTo(expected);
  }

  /** Puts each marked number in a register, mixed with a zero that comes from memory. */
  private static String withRegisters(String code) {
    StringBuilder before = new StringBuilder();
    String after =
        OPAQUE
            .matcher(code)
            .replaceAll(
                number -> {
                  String name = "n" + number.start();
                  int bits = Integer.SIZE * number.group(1).length();
                  String type = number.group(2).matches("0[fd].*|[^x]*[.e].*") ? "f" : "b";
                  before.append(
                      ".reg .b%1$d %2$s; mov.%3$s%1$d %2$s, %4$s; xor.b%1$d %2$s, %2$s, zero%1$d; "
                          .formatted(bits, name, type, number.group(2)));
                  return name;
                });
    return before + after + (code.endsWith(":") ? "" : ";");
  }
}
