package dev.warpsweep.workload;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FillTest {
  private static ByteBuffer range(Fill fill, ElementType type, long first, int count) {
    ByteBuffer out = ByteBuffer.allocate(count * type.bytes()).order(ByteOrder.LITTLE_ENDIAN);
    fill.write(type, first, count, out);
    return out.flip();
  }

  @Test
  void anyRangeOfARandomFillIsThatOfTheWholeSequence() {
    SplittableRandom random = new SplittableRandom(7);
    long[] outputs = LongStream.generate(random::nextLong).limit(1002).toArray();
    Fill fill = new Fill.Random(7, 50);
    assertThat(range(fill, ElementType.INT32, 1000, 2).getInt(4))
        .isEqualTo((outputs[1001] >>> 1) % 50);
    assertThat(range(fill, ElementType.FLOAT32, 500, 1).getFloat())
        .isEqualTo((outputs[500] >>> 40) / 16777216f);
  }

  @Test
  void iotaCountsInStepsAndWrapsInANarrowType() {
    assertThat(range(new Fill.Iota(3), ElementType.UINT8, 85, 2).array()).containsExactly(255, 2);
    assertThat(range(new Fill.Iota(0.5), ElementType.FLOAT64, 3, 1).getDouble()).isEqualTo(1.5);
  }

  @Test
  void halfPrecisionRoundsToNearestEven() {
    Map<Double, Integer> halves =
        Map.of(
            0.0,
            0,
            1.0,
            0x3c00,
            -2.0,
            0xc000,
            65504.0,
            0x7bff,
            65520.0,
            0x7c00,
            0x1p-24,
            1,
            1 + 0x1p-11,
            0x3c00,
            1 + 0x3p-11,
            0x3c02,
            2 - 0x1p-12,
            0x4000);
    halves.forEach(
        (value, bits) -> assertThat(ElementType.FLOAT16.bitsOf(value)).isEqualTo((long) bits));
    assertThat(ElementType.BFLOAT16.bitsOf(-3.140625)).isEqualTo(0xc049);
  }

  @Test
  void eightBitFloatsStopAtTheirLargestNumber() {
    assertThat(range(new Fill.Iota(300), ElementType.FLOAT8_E4M3, 0, 3).array())
        .containsExactly(0, 0x79, 0x7e);
    assertThat(ElementType.FLOAT8_E5M2.bitsOf(-1e9)).isEqualTo(0xfb);
  }
}
