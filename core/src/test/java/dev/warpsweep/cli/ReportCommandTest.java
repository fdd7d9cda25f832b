package dev.warpsweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warpsweep.io.json.SealedJson;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportCommandTest {
  static final String HOSTILE = "</script><img src=x onerror=alert(1)>|[a](b)";

  @TempDir Path folder;

  private Path sweep(String name, String workload, int trips) {
    SmallSweep.trace(folder.resolve(name + "-traces"), workload, 1, trips);
    Invocation.succeeding(
        "sweep",
        folder.resolve(name + "-traces"),
        "--arch",
        "h100,t4",
        "--out",
        folder.resolve(name));
    return folder.resolve(name);
  }

  @Test
  void growthInTrafficFailsTheGuardAndItsAbsencePasses() throws IOException {
    Path before = sweep("before", "copy", 10);
    Path after = sweep("after", "copy", 11);
    Invocation failed = Invocation.of("report", after, "--baseline", before, "--fail-above", "9");
    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.out())
        .containsPattern("copy TRIPS=1 on h100 +global sectors +1,280 +1,408 +\\+10 %");
    assertThat(Files.readString(after.resolve("report.md"))).contains("Failed: 2 of 2 runs");
    assertThat(after.resolve("results.csv")).exists();
    Invocation.succeeding("report", after, "--baseline", before, "--fail-above", "50");
    Invocation.succeeding("report", before, "--baseline", before, "--fail-above", "0");
    assertThat(Invocation.refused("report", sweep("other", "else", 1), "--baseline", before))
        .contains("found no result");
  }

  @Test
  void thePageCarriesTheLicencesOfItsCharts() throws IOException {
    assertThat(sweep("results", "kernel", 1).resolve("report.html"))
        .content(StandardCharsets.UTF_8)
        .contains("Apache ECharts\nCopyright", "END OF TERMS AND CONDITIONS", "Mike Bostock");
  }

  @Test
  void aNameStaysTextInEveryForm() throws IOException {
    Path results = sweep("results", HOSTILE, 1);
    assertThat(Files.readString(results.resolve("report.html"))).doesNotContain("<img src=x");
    assertThat(Files.readString(results.resolve("report.md")))
        .contains("\\</script\\>\\<img src=x onerror=alert(1)\\>\\|\\[a\\](b)");
    JsonNode json = SealedJson.MAPPER.readTree(results.resolve("report.json").toFile());
    assertThat(json.at("/jobs/0/name").asText()).isEqualTo(HOSTILE);
  }
}
