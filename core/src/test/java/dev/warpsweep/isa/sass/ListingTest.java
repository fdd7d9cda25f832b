package dev.warpsweep.isa.sass;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpsweep.trace.Instruction;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListingTest {
  private static final String TEXT =
      """
      k:
      \t//## File ".nv_debug_ptx_txt", line 12
              /*0000*/         @!P0 LDG.E R3, desc[UR4][R2.64+-0x10] ;  /* 0x0000000402037981 */
                                                                        /* 0x000ea2000c1e1900 */
      .L_x_0:
              /*0010*/              STG.E desc[UR4][R4.64], R3 ;        /* 0x0000000304007986 */
                                                                        /* 0x004fe8000c101904 */
      """;

  /** A listing of labels, which end in a colon, and instructions. */
  static Listing listing(String... lines) {
    return Listing.parse(
        Arrays.stream(lines)
            .map(
                line ->
                    line.endsWith(":")
                        ? line
                        : "/*0*/ " + line + " ; /* 0x0000000000000000 */\n/* 0x000fc00000000000 */")
            .collect(Collectors.joining("\n")));
  }

  @Test
  void anInstructionHasTheLastLineNotedAndALabelTheNextInstruction() {
    Listing listing = Listing.parse(TEXT);

    assertThat(listing.labels()).containsEntry("k", 0).containsEntry(".L_x_0", 1);
    assertThat(listing.operations()).extracting(Operation::ptxLine).containsExactly(12, 12);
    assertThat(listing.operations()).extracting(Operation::guard).containsExactly("!P0", "");
    assertThat(listing.operations().get(0).addressOffset()).isEqualTo(-16);
  }

  @Test
  void aStoreWaitsOnTheScoreboardThatItsLoadSets() {
    Operation load = Listing.parse(TEXT).operations().get(0);
    Operation store = Listing.parse(TEXT).operations().get(1);

    assertThat(load.writeScoreboard()).isEqualTo(2);
    assertThat(store.waitMask()).isEqualTo(1 << 2);
    assertThat(store.writeScoreboard()).isEqualTo(Instruction.NONE);
    assertThat(List.of(load.stallCycles(), store.stallCycles())).containsExactly(1, 4);
  }

  @Test
  void anInstructionWithoutItsSecondWordIsRefusedAtItsLine() {
    assertThatThrownBy(() -> Listing.parse(TEXT.replace("/* 0x004fe8000c101904 */", "")))
        .hasMessageStartingWith("disassembly line 6: found '/*0010*/");
  }

  @ParameterizedTest(name = "{0} is {1}")
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          LDG.E.U8.CONSTANT R0, [R2.64]        => GLOBAL LOAD 1
          STS.128 [R0+0x10], R4                => SHARED STORE 16
          LDSM.16.M88.4 R4, [R0]               => SHARED MATRIX_LOAD 16
          RED.E.ADD.F64.RN.STRONG.GPU [R2], R4 => GLOBAL REDUCTION 8
          ST.E.64.SYS [R2], R4                 => null STORE 8
          LDC.64 R2, c[0x3][R0+0x8]            => CONSTANT LOAD 8
          LDC R2, c[0x3][0x8]                  => nothing
          LDC.64 R2, c[0x4][R0]                => nothing
          @!PT LDS RZ, [RZ]                    => nothing
          LDGDEPBAR                            => nothing
          """)
  void anOpcodeTellsItsSpaceAccessAndWidth(String instruction, String expected) {
    assertThat(
            MemoryOperation.of(listing(instruction).operations().get(0))
                .map(memory -> memory.space() + " " + memory.access() + " " + memory.widthBytes())
                .orElse("nothing"))
        .isEqualTo(expected);
  }

  @Test
  void anOperandMarkedForReuseIsNotReadAgainInTheSamePlace() {
    Listing listing =
        listing(
            "FFMA R0, R2.reuse, R4, R5", "FFMA R1, R2, -R6, R7", "FFMA R3, R2, R2, c[0x0][0x4]");

    assertThat(listing.operations().stream().map(new RegisterReads()::of))
        .containsExactly(
            new Instruction.Reads(2, 1), new Instruction.Reads(1, 1), new Instruction.Reads(1, 0));
  }
}
