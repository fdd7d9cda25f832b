package dev.warpsweep.capture.instrument.lower;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.BadInputException;
import dev.warpsweep.capture.Damage;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.PtxFunction;
import dev.warpsweep.isa.ptx.PtxModule;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DamagedListingTest {
  private static final int TRIALS_PER_KERNEL = Integer.getInteger("warpsweep.trials", 100);

  @Test
  void anyDamageGivesALoweringOrAnErrorThatSaysWhere() {
    PtxModule module = PtxModule.parse(StoredKernels.PTX, "rules.ptx");
    Map<String, String> sections =
        Stream.of(StoredKernels.LISTING.split("(?m)^(?=//-+ \\.text\\.)"))
            .skip(1)
            .collect(
                Collectors.toMap(
                    text -> text.split("\\s")[1].substring(".text.".length()),
                    text -> text,
                    (a, b) -> a,
                    LinkedHashMap::new));
    SplittableRandom random = new SplittableRandom(1);
    int refused = 0;
    for (PtxFunction entry : module.entries()) {
      Kernel kernel = Kernel.of(module, entry.name());
      Damage damage = new Damage(sections.getOrDefault(entry.name(), ""));
      for (int trial = 0; trial < TRIALS_PER_KERNEL; trial++) {
        try {
          Lowering.of(kernel, damage.next(random));
        } catch (BadInputException e) {
          assertThat(e.getMessage())
              .matches("(?s)(disassembly line \\d+: |the disassembly .*'|rules.ptx:\\d+: ).*");
          refused++;
        }
      }
    }
    int trials = TRIALS_PER_KERNEL * module.entries().size();
    assertThat(refused).isBetween(trials / 10, trials * 9 / 10);
  }
}
