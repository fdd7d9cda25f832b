package dev.warpsweep.isa.ptx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpsweep.BadInputException;
import dev.warpsweep.capture.Damage;
import dev.warpsweep.trace.SourceLine;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PtxModuleTest {
  static final String HEADER = ".version 8.0\n.target sm_90\n.address_size 64\n";

  private static final int TRIALS = Integer.getInteger("warpsweep.trials", 5000);
  private static final String SAMPLE =
      HEADER
          + """
          .global .align 4 .u16 grid[2][3] = {{1, 2}, {-1}};
          .global .align 8 .u64 pointer = generic(grid)+4;
          .extern .shared .align 16 .b8 dynamic[];
          .func (.param .b32 result) twice(.param .b32 value) { .reg .b32 r;
            ld.param.b32 r, [value]; st.param.b32 [result], r; ret; }
          .visible .entry k(.param .u64 .ptr .global .align 1 in) .maxntid 64, 1, 1
          {
            .reg .b32 %r<4>; .reg .b64 %rd1; .reg .pred %p; .reg .v2 .f32 v; /* a comment
            over two lines */ .loc 1 7 2
            ld.param.u64 %rd1, [in];
            .loc 2 100 3, function_name $name, inlined_at 1 7 2
            again: @!%p ld.global.nc.L2::128B.v2.f32 v,
                [ %rd1 + -8 ]; // spread out
            .loc 1 0 0
            { .reg .f32 %r1; again: add.f32 %r1, v.y, -1.5e+0; @%p bra again; }
            { .param .b32 a; st.param.b32 [a], (1 + 2) * 010; call.uni (a), twice, (a); }
            @%p bra again;
          }
          .file 1 "/home/me/caf\\303\\251.cu"
          .file 2 "/usr/local/cuda-13.0/bin/../targets/x86_64-linux/include/vector_types.h"
          .section .debug_str { $name:
          .b8 102,0
          }
          """;

  private final PtxModule module = PtxModule.parse(SAMPLE, "k.ptx");
  private final PtxFunction entry = module.entry("k");

  @Test
  void eachInstructionHasALineToItself() {
    assertThat(entry.instructions())
        .extracting(instruction -> module.lines().get(instruction.line() - 1))
        .startsWith(
            "ld.param.u64 %rd1, [in];", "@!%p ld.global.nc.L2::128B.v2.f32 v, [ %rd1 + -8 ];")
        .endsWith("@%p bra again;", "ret;");
    assertThat(PtxModule.parse(module.text(), "k.ptx").text()).isEqualTo(module.text());
  }

  @Test
  void operandsAreTypedAndConstantsWorkedOut() {
    assertThat(entry.instructions())
        .extracting(PtxInstruction::toString)
        .contains(
            "@!%p ld.global.nc.L2::128B.v2.f32 {v.x, v.y}, [%rd1+-8];",
            "add.f32 %r1, v.y, 0dBFF8000000000000;", "st.param.b32 [a], 24;");
  }

  /** The answers are those of ptxas 13.0. */
  @ParameterizedTest(name = "{0} is {1}")
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          -1 < 1                   => 1
          -1 < 1U                  => 0
          0 ? 7 : 0 ? 8 : 9        => 9
          1 + 2 == 3 && 4 > 3 | 0  => 1
          (!0 - 2) >> 60           => -1
          -7 / 2                   => -3
          -7 / 2U                  => 0x7ffffffffffffffc
          -7 % 3                   => 0
          ~0 >> 60                 => 15
          0xffffffffffffffff >> 60 => 15
          (.u64) -8 >> 1           => 0x7ffffffffffffffc
          (.s64) -8U >> 1          => -4
          -1 >> 1U                 => -1
          1.5 * 2.0 - 0.5 >= 2.5   => 1
          """)
  void aConstantExpressionIsUnsignedWhereTheAssemblerMakesItSo(String expression, long value) {
    String text = HEADER + ".entry k() { .reg .b64 d; mov.b64 d, " + expression + "; }";

    assertThat(PtxModule.parse(text, "k.ptx").entry("k").instructions().get(0).operand(1))
        .isEqualTo(Operand.Immediate.of(value));
  }

  @Test
  void anInnerScopeHasItsOwnRegistersAndLabels() {
    List<PtxInstruction> all = entry.instructions();
    assertThat(all.get(2).written().get(0).type()).isEqualTo(PtxType.F32);
    assertThat(entry.targets(all.get(3))).containsExactly(2);
    assertThat(entry.targets(all.get(6))).containsExactly(1);
  }

  @Test
  void codeFromTheToolkitOrFromNoLineBelongsToTheUsersLastLine() {
    assertThat(entry.instructions())
        .extracting(PtxInstruction::source)
        .containsOnly(new SourceLine("café.cu", 7));
  }

  @Test
  void anInitialiserGivesTheNamesThatItPointsTo() {
    assertThat(module.variable("grid").orElseThrow().pointsTo()).isEmpty();
    assertThat(module.variable("pointer").orElseThrow().pointsTo()).containsExactly("grid");
  }

  @Test
  void aByteOrderMarkOtherLineEndsAndAClosingZeroChangeNothing() {
    assertThat(PtxModule.parse(SAMPLE.replace('\n', '\r'), "k.ptx").text())
        .isEqualTo(module.text());
    assertThat(PtxModule.parse("\uFEFF" + SAMPLE.replace("\n", "\r\n") + "\0", "k.ptx").text())
        .isEqualTo(module.text());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '"',
      textBlock =
          """
          .entry k() { add.s32 r, 1, 2; }   => found 'r', expected a declared register, variable or label
          .entry k() { ret }                => found '}', expected a number
          .entry k() { ret;                 => found the end of the file, expected an instruction, a declaration or '}'
          .global .u33 x;                   => found '.u33', expected a type such as .u32
          .global .u8 x[1] = {1, 2};        => x has more initial values than elements
          .entry k() { a: a: ret; }         => found the label 'a' a second time
          .entry k() { ret；}               => found the character '；' (U+FF1B), expected PTX text
          """)
  void anErrorNamesTheLineWhatWasFoundAndWhatWasExpected(String text, String message) {
    assertThatThrownBy(() -> PtxModule.parse(HEADER + text, "k.ptx"))
        .hasMessage("k.ptx:4: " + message);
  }

  @Test
  void anyDamageGivesAKernelOrAnErrorWithAPlace() {
    SplittableRandom random = new SplittableRandom(1);
    Damage damage = new Damage(SAMPLE);
    int refused = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      try {
        Kernel.of(PtxModule.parse(damage.next(random), "k.ptx"), "k");
      } catch (BadInputException e) {
        assertThat(e.getMessage()).matches("(?s)(k\\.ptx|[^:]*:\\d+|an unknown line): .*");
        refused++;
      }
    }
    assertThat(refused).isBetween(TRIALS / 5, TRIALS * 49 / 50);
  }
}
