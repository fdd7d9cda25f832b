package dev.warpsweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.Needs;
import dev.warpsweep.results.Words;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.MemoryTrace;
import dev.warpsweep.trace.store.SampleTraces;
import dev.warpsweep.trace.store.TraceWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The report in headless Chromium, with no network. */
class ReportPageTest {
  /** Works every control once, and notes what the page shows after each. */
  private static final String READER =
      """
      <script>
      const seen = new Set();
      addEventListener("error", (event) => seen.add("FAULT " + event.message));
      addEventListener("unhandledrejection", (event) => seen.add("FAULT " + event.reason));
      const all = (selector) => document.querySelectorAll(selector);
      async function look() {
        await launchesOf(jobs[0].answers[0].variants[0]);
        await new Promise((resolve) => setTimeout(resolve, 50));
        for (const line of document.querySelector("main").innerText.split("\\n")) seen.add(line);
      }
      (async () => {
        await look();
        for (let index = 0; index < all("select").length; index++) {
          for (let option = all("select")[index].length - 1; option >= 0; option--) {
            all("select")[index].selectedIndex = option;
            all("select")[index].onchange();
            await look();
          }
        }
        for (let index = 0; index < all("button").length; index++) {
          all("button")[index].click();
          await look();
        }
        for (const value of [0.01234, 1.25, 9.996, 47.04, 1023, 1234567]) {
          seen.add([time, bytes, number, count, percent, excess].map((words) => words(value)).join("|").replaceAll("\\u00a0", " "));
        }
        seen.add(`${all("main img").length} images, ready ${document.body.dataset.ready}`);
        document.documentElement.textContent = [...seen].join("\\n");
      })();
      </script>
      """;

  @TempDir Path folder;

  @BeforeAll
  static void needsChromium() {
    Needs.chromium();
  }

  private String read(Path results) throws IOException, InterruptedException {
    Path page =
        Files.writeString(
            folder.resolve("page.html"), Files.readString(results.resolve("report.html")) + READER);
    List<String> command =
        new ArrayList<>(
            List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-background-networking",
                "--disable-component-update",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=" + folder.resolve("profile"),
                "--virtual-time-budget=600000",
                "--dump-dom",
                page.toUri().toString()));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    Path dom = folder.resolve("dom.html");
    Process browser =
        new ProcessBuilder(command)
            .redirectOutput(dom.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      assertThat(browser.waitFor(3, TimeUnit.MINUTES)).isTrue();
    } finally {
      browser.destroyForcibly();
    }
    String seen = Files.readString(dom);
    assertThat(seen)
        .contains("0 images, ready true")
        .doesNotContain("FAULT", "undefined", "NaN", "null", "Infinity", "[object");
    for (double value : new double[] {0.01234, 1.25, 9.996, 47.04, 1023, 1234567}) {
      assertThat(seen)
          .contains(
              String.join(
                  "|",
                  Words.time(value),
                  Words.bytes(value),
                  Words.number(value),
                  Words.count(value),
                  Words.percent(value),
                  Words.excess(value)));
    }
    return seen;
  }

  @Test
  void aProgramOpensAsAProfileWithAClickToEachKernel() throws Exception {
    ProgramSweepTest.sweepWithGap(folder);
    assertThat(read(folder.resolve("results")))
        .contains(
            "Programs",
            "without 1 of 21 launches",
            "Kernel on t4",
            "NVTX range on h100",
            "not traced: a test says so",
            "In detail: pagerank on ")
        .doesNotContain("Best variants");
  }

  @Test
  void aHardwareStudyOfTwoParametersShowsEveryPartAndKeepsNamesText() throws Exception {
    for (int index = 0; index < 4; index++) {
      MemoryTrace copy = SampleTraces.copy(8, 1 + index, null);
      Map<String, String> params = new TreeMap<>(Map.of("A", "" + index / 2, "B", "" + index % 2));
      Manifest manifest = SampleTraces.manifest(ReportCommandTest.HOSTILE, params, 8);
      TraceWriter.write(
          new MemoryTrace(manifest, copy.codes(), copy.launchChunks()),
          folder.resolve("traces/" + index));
    }
    Path results = folder.resolve("results");
    Invocation.succeeding(
        "sweep",
        folder.resolve("traces"),
        "--arch",
        "t4",
        "--set",
        "l2.size_mib=4,8",
        "--set",
        "l2.ways=16,7",
        "--out",
        results);
    Invocation.succeeding("report", results, "--baseline", results);
    assertThat(read(results))
        .contains(
            "Against the baseline",
            "What the hardware buys",
            "is never recommended",
            "Heat map",
            "Across the hardware",
            "Memory chart",
            "limiter",
            "Traffic per buffer",
            "&lt;/script&gt;&lt;img",
            "data[i] = data[j]; // é &lt;b&gt;");
  }

  @Test
  void theExamplesOpenWithTheirAnswerAndAdvice() throws Exception {
    Path results = folder.resolve("results");
    Invocation.succeeding(
        "sweep",
        "../traces/h100/transpose-tiled",
        "../traces/h100/vector-add",
        "--arch",
        "h100,t4",
        "--out",
        results);
    assertThat(read(results))
        .contains(
            "transpose-tiled PAD=1 is the best on every GPU",
            "tile[tx][ty + r]",
            "Add a padding of 1 element",
            "Roofline",
            "Side by side: vector-add on t4");
  }
}
