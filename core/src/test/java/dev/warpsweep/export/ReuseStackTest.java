package dev.warpsweep.export;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ReuseStackTest {
  @Test
  void aDistanceIsTheDepthInAPlainLruStack() {
    SplittableRandom random = new SplittableRandom(0);
    ReuseStack fast = new ReuseStack();
    List<Long> plain = new ArrayList<>();
    for (int use = 0; use < 20_000; use++) {
      Long sector = random.nextLong(1 + random.nextLong(300));
      assertThat(fast.use(sector)).isEqualTo(plain.indexOf(sector));
      plain.remove(sector);
      plain.add(0, sector);
    }
  }
}
