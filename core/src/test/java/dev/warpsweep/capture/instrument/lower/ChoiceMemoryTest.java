package dev.warpsweep.capture.instrument.lower;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.capture.instrument.lower.Aligner.Choice;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChoiceMemoryTest {
  private static final Choice CHOICE = new Choice(2, 0, 5);

  private final ChoiceMemory memory = new ChoiceMemory();

  @Test
  void aChoiceServesEveryPathThatHasTheTokensItRead() {
    memory.follow(IntStream.range(10, 30).toArray());
    memory.keep(3, 0, 7, CHOICE);

    memory.follow(new int[] {99, 10, 11, 12, 13, 14, 15, 16, 17, 0, 0});
    assertThat(memory.find(3, 1)).isEqualTo(CHOICE);
    assertThat(memory.find(4, 1)).isNull();
    memory.follow(new int[] {10, 11, 12, 13, 14, 15, 0, 17, 18});
    assertThat(memory.find(3, 0)).isNull();
  }

  @Test
  void aChoiceThatSawThePathEndDoesNotServeOneThatGoesOn() {
    memory.follow(new int[] {1, 2, 3, 4});
    memory.keep(0, 0, 5, CHOICE);

    assertThat(memory.find(0, 0)).isEqualTo(CHOICE);
    memory.follow(new int[] {1, 2, 3, 4, 5});
    assertThat(memory.find(0, 0)).isNull();
  }
}
