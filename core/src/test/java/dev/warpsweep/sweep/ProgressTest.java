package dev.warpsweep.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Architectures;
import dev.warpsweep.model.ReplayOptions;
import dev.warpsweep.results.SampleResults;
import dev.warpsweep.results.Subject;
import dev.warpsweep.sweep.plan.Configuration;
import dev.warpsweep.trace.store.SampleTraces;
import dev.warpsweep.trace.store.StoredTrace;
import dev.warpsweep.trace.store.TraceWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgressTest {
  @TempDir Path folder;

  @Test
  void theLineShowsEveryStageThatIsUnderWayAndMovesWithinOneReplay() {
    StringWriter said = new StringWriter();
    try (Progress progress = new Progress(new PrintWriter(said), false)) {
      progress.stage("Capturing", 2).begin();
      Progress.Stage replaying = progress.stage("Replaying", 1);
      replaying.begin();
      replaying.advance(0, 0.25);
      progress.show();
    }
    assertThat(said.toString())
        .containsPattern("Capturing: 0 of 2.*; Replaying: 0 of 1 \\(25 %\\)");
  }

  @Test
  void aReplayTellsHowFarItHasCome() {
    TraceWriter.write(SampleTraces.copy(2000, 1, null), folder);
    StoredTrace trace = StoredTrace.open(folder);
    List<Double> shares = new ArrayList<>();
    Architecture gpu = Architectures.load("t4");
    Configuration stock = new Configuration(gpu, SampleResults.hardware("t4", 0));
    TraceReplays.run(
        trace,
        Subject.of(trace.manifest(), "", ""),
        List.of(stock),
        ReplayOptions.DEFAULT,
        shares::add);
    assertThat(shares).isSorted().endsWith(1.0).anyMatch(share -> share > 0 && share < 1);
  }
}
