package dev.warpsweep.isa.sass;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.trace.SourceLine;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LoopEntriesTest {
  private static Operation operation(String guard, String opcode, String operands) {
    return new Operation(guard, opcode, operands, 0, SourceLine.UNKNOWN, 0, 0, List.of());
  }

  @Test
  void whatLeadsToALoopsSecondEntryIsNoPartOfIt() {
    Listing listing =
        new Listing(
            List.of(
                operation("P0", "BRA", "`(.L_second)"),
                operation("", "NOP", ""),
                operation("", "NOP", ""),
                operation("P1", "BRA", "`(.L_first)"),
                operation("", "EXIT", "")),
            Map.of("k", 0, ".L_first", 2, ".L_second", 3));
    ControlFlow flow = new ControlFlow(listing, "k", Set.of("k"));
    assertThat(flow.loops().values())
        .map(body -> body.stream().boxed().toList())
        .containsExactly(List.of(flow.runAt(2), flow.runAt(3)));
  }
}
