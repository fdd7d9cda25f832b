package dev.warpsweep.isa;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FloatFormatTest {
  private static List<Long> inFourModes(FloatFormat format, double value) {
    return Stream.of(Rounding.NEAREST_EVEN, Rounding.TOWARD_ZERO, Rounding.DOWN, Rounding.UP)
        .map(rounding -> format.encode(value, rounding))
        .toList();
  }

  @Test
  void aValueBetweenTwoGoesWhereItsModeSays() {
    assertThat(inFourModes(FloatFormat.F16, 1 + 0x3p-11))
        .containsExactly(0x3c02L, 0x3c01L, 0x3c01L, 0x3c02L);
    assertThat(inFourModes(FloatFormat.BF16, -1 - 0x1p-8))
        .containsExactly(0xbf80L, 0xbf80L, 0xbf81L, 0xbf80L);
    assertThat(inFourModes(FloatFormat.E4M3, 0x1p-10)).containsExactly(0L, 0L, 0L, 1L);
    assertThat(inFourModes(FloatFormat.E5M2, 1e6)).containsExactly(0x7cL, 0x7bL, 0x7bL, 0x7cL);
  }

  @Test
  void everyNumberOfANarrowFormatComesBackFromADouble() {
    for (FloatFormat format :
        List.of(FloatFormat.F16, FloatFormat.BF16, FloatFormat.E4M3, FloatFormat.E5M2)) {
      for (long bits = 0; bits < 2 * format.signBit(); bits++) {
        double value = format.decode(bits);
        if (!Double.isNaN(value)) {
          assertThat(format.encode(value)).isEqualTo(bits);
        }
      }
    }
    assertThat(FloatFormat.E4M3.maxFinite()).isEqualTo(448);
    assertThat(FloatFormat.E5M2.maxFinite()).isEqualTo(57344);
  }
}
