package dev.warpsweep.capture.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shapes, dead lanes and slices save work. Random programs show that they change no result. */
class ShortcutsTest {
  private static final int THREADS = 160;
  private static final String[] OPERATIONS =
      ("add.s32 sub.s32 mul.lo.s32 mul.hi.u32 and.b32 or.b32 xor.b32 shl.b32 shr.u32 shr.s32"
              + " div.s32 div.u32 rem.s32 rem.u32 min.s32 min.u32 max.s32 max.u32")
          .split(" ");
  private static final int[] NUMBERS = {
    0, 1, 2, 3, 5, 7, 8, 31, 33, 96, 255, -1, -8, -70, 0x7fffffd0, 0x80000010
  };

  @RepeatedTest(150)
  void aWarpComputesWhatItsThreadsWouldAlone(RepetitionInfo repetition) {
    String body = new Writer(repetition.getCurrentRepetition()).program();
    Runs together = Runs.inFull(Runs.program(body, 2, THREADS / 2));
    Runs alone = Runs.inFull(Runs.program(body, THREADS, 1));
    assertThat(together.out(THREADS)).as(body).isEqualTo(alone.out(THREADS));
    assertThat(Runs.sliced(Runs.program(body, 2, THREADS / 2)).log)
        .as(body)
        .isEqualTo(together.log);
  }

  @Test
  void requestsInARowAreLoggedAsEachWouldBeAlone() {
    String body =
        """
        mov.b32 r3, 0;
        again:
        shr.u32 r4, r3, 2; mad.lo.u32 r4, r4, id, r3; mad.wide.u32 d1, r4, 4, in;
        rem.u32 r5, r3, 7; setp.lt.u32 p1, id, 9; setp.eq.or.u32 p1, r5, 0, p1; @!p1 bra skip;
        ld.u32 r6, [d1+64]; ~ ld.u32 r6, [d1]; ~ st.u32 [mine+8], r3; ~ ld.u32 r6, [d1+4]; ~ st.u32 [mine], r3;
        skip:
        add.s32 r3, r3, 1; setp.lt.s32 p0, r3, 16; @p0 bra again;
        """;
    String apart = body.replace("~", "add.s64 d1, d1, 0;");

    assertThat(Runs.sliced(Runs.program(body.replace("~", ""), 2, 40)).log)
        .hasSizeGreaterThan(100)
        .isEqualTo(Runs.sliced(Runs.program(apart, 2, 40)).log);
  }

  @ParameterizedTest
  @CsvSource({"4, at byte 4096 of 'in'", "-4, reads 4 bytes out of bounds", "1026, misaligned"})
  void aFaultInARowOfRequestsThatHasRunBeforeIsStillFound(int stepBytes, String fault) {
    String body =
        """
        add.s64 d1, in, 2048; mov.b32 r3, 0;
        again:
        ld.u32 r6, [d1+64]; ld.u32 r6, [d1+-64]; ld.u32 r6, [d1];
        setp.gt.u32 p1, r3, 3; @p1 add.s64 d1, d1, %d;
        add.s32 r3, r3, 1; setp.lt.s32 p0, r3, %d; @p0 bra again;
        """
            .formatted(stepBytes, stepBytes > 4 ? 6 : 502);

    assertThatThrownBy(() -> Runs.sliced(Runs.program(body, 1, 32))).hasMessageContaining(fault);
  }

  /** Writes loops, branches and guards over r3 to r8, and folds every value into r0. */
  private static final class Writer {
    private final SplittableRandom random;
    private final StringBuilder text = new StringBuilder();
    private int labels;

    Writer(long seed) {
      random = new SplittableRandom(seed);
    }

    String program() {
      text.append("mov.b32 r0, 0; mov.b32 r9, -3;\nagain:\n");
      for (int register = 3; register <= 8; register++) {
        text.append("mad.lo.s32 r15, id, " + (random.nextInt(5) - 2) + ", " + number() + ";\n");
        text.append("mad.lo.s32 r" + register + ", r9, " + number() + ", r15;\n");
      }
      statements(8, 0);
      text.append("add.s32 r9, r9, 1; setp.lt.s32 p0, r9, 9; @p0 bra again;\n");
      return text + "st.u32 [mine], r0;";
    }

    private void statements(int count, int depth) {
      for (int i = 0; i < count; i++) {
        String result = register();
        switch (random.nextInt(depth < 2 ? 12 : 10)) {
          case 0 ->
              text.append(
                  test() + "selp.b32 " + result + ", " + register() + ", " + operand() + ", p1;\n");
          case 1 ->
              text.append(
                  test() + "@!p1 add.s32 " + result + ", " + register() + ", " + operand() + ";\n");
          case 2 ->
              text.append(widening() + "shr.s64 d1, d1, 30; cvt.u32.u64 " + result + ", d1;\n");
          case 3 ->
              text.append(
                  "and.b32 r15, "
                      + register()
                      + ", 1023; mad.wide.u32 d1, r15, 4, in; ld.global.u32 "
                      + result
                      + ", [d1];\n");
          case 10 -> branch(depth);
          case 11 -> loop(depth);
          default ->
              text.append(
                  OPERATIONS[random.nextInt(OPERATIONS.length)]
                      + " "
                      + result
                      + ", "
                      + register()
                      + ", "
                      + operand()
                      + ";\n");
        }
        text.append("mad.lo.s32 r0, r0, 31, " + result + ";\n");
      }
    }

    private void branch(int depth) {
      int label = labels++;
      text.append(test() + "@p1 bra else" + label + ";\n");
      statements(2, depth + 1);
      text.append("bra done" + label + ";\nelse" + label + ":\n");
      statements(2, depth + 1);
      text.append("done" + label + ":\n");
    }

    private void loop(int depth) {
      String label = "loop" + labels++;
      String counter = "r1" + depth;
      text.append("and.b32 " + counter + ", " + register() + ", 3;\n" + label + ":\n");
      statements(2, depth + 1);
      text.append(
          "sub.s32 "
              + counter
              + ", "
              + counter
              + ", 1; setp.ge.s32 p2, "
              + counter
              + ", 0; @p2 bra "
              + label
              + ";\n");
    }

    private String widening() {
      String type = random.nextBoolean() ? "s32" : "u32";
      return random.nextBoolean()
          ? "cvt.s64." + type + " d1, " + register() + "; "
          : "mul.wide." + type + " d1, " + register() + ", " + operand() + "; ";
    }

    private String test() {
      String relation = List.of("eq.s32", "lt.s32", "lt.u32", "ge.u32").get(random.nextInt(4));
      return "setp." + relation + " p1, " + register() + ", " + operand() + "; ";
    }

    private String operand() {
      return random.nextInt(3) == 0 ? register() : Integer.toString(number());
    }

    private String register() {
      return "r" + (3 + random.nextInt(6));
    }

    private int number() {
      return NUMBERS[random.nextInt(NUMBERS.length)];
    }
  }
}
