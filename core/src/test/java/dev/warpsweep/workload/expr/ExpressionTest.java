package dev.warpsweep.workload.expr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpsweep.BadInputException;
import dev.warpsweep.workload.ElementType;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTest {
  private static final Map<String, Object> SCOPE =
      Map.of("N", 10L, "size", 3L, "T", "float", "arch.sms", 132);

  private static Expression parse(String text) {
    return new Expression(text, ElementType::bytesOf);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      1 + 2 * 3 - 4           ; 3
      100 / N / 5             ; 2
      -7 / 2                  ; -3
      -7 % 2                  ; -1
      ceil_div(N, size)       ; 4
      ceil_div(9, size)       ; 3
      min(N, 4, 7) + max(1,2) ; 6
      1 << 4 + 1              ; 32
      0x10                    ; 16
      N > 3 && !(size == 3)   ; 0
      N == 10 || 1 / 0        ; 1
      T == 'float' ? 4 : 8    ; 4
      N * 0.5 > 4.9           ; 1
      N * 0.5f == 5e0f        ; 1
      0x1f                    ; 31
      sizeof(T) + sizeof(unsigned short) + sizeof(int64) ; 14
      2 * arch.sms            ; 264
      """)
  void arithmeticIsThatOfC(String text, long value) {
    assertThat(parse(text).whole(SCOPE)).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      4294967296 * 4294967296 ; does not fit in 64 bits
      N / (size - 3)          ; divides by zero
      010                     ; octal or decimal
      1e6                     ; expected a whole number
      1_000                   ; expected a number in plain digits
      SIZE                    ; did you mean 'size'?
      ceildiv(N, 2)           ; did you mean 'ceil_div'?
      ceil_div(N              ; quote a value that has a comma
      N 2                     ; expected an operator
      N = 2                   ; expected an operator
      N +                     ; found its end
      sizeof(N)               ; expected a scalar type
      1f                      ; expected a number in plain digits
      T + 1                   ; found 'float', expected a number
      T.getClass()            ; unknown function
      """)
  void whatHasNoOneMeaningIsRefused(String text, String message) {
    assertThatThrownBy(() -> parse(text).whole(SCOPE))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void nestingHasALimit() {
    assertThat(parse("(".repeat(63) + 1 + ")".repeat(63)).whole(SCOPE)).isEqualTo(1);
    assertThatThrownBy(() -> parse("(".repeat(64) + 1 + ")".repeat(64)))
        .hasMessageContaining("deeper than 64");
  }
}
