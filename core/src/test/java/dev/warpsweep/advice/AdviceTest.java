package dev.warpsweep.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Needs;
import dev.warpsweep.cli.Invocation;
import dev.warpsweep.results.ResultFiles;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Results;
import dev.warpsweep.results.TraceFinder;
import dev.warpsweep.sweep.workers.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each workload in traces/advice has a variant with one problem, and then one without it. */
class AdviceTest {
  @TempDir static Path folder;
  private static Results results;
  private static List<Advice> advice;

  @BeforeAll
  static void sweep() throws IOException {
    Needs.cudaCompiler();
    Invocation.succeeding(
        "sweep", "../traces/advice/*.yaml", "--arch", "h100", "--on", "cpu", "--out", folder);
    results = ResultFiles.read(folder);
    try (TraceFinder traces = new TraceFinder(new Platform.Plain())) {
      Review review = Reviewer.review(results, traces, true);
      assertThat(review.notes()).isEmpty();
      advice = review.advice();
    }
  }

  private static List<ResultRow> rows(String workload) {
    return results.rows().stream()
        .filter(row -> row.subject().workload().equals(workload))
        .toList();
  }

  private static Advice only(String workload, String kind) {
    List<Advice> found =
        advice.stream()
            .filter(item -> item.workload().equals(workload) && item.kind().equals(kind))
            .toList();
    assertThat(found)
        .singleElement()
        .returns(rows(workload).get(0).subject().variant(), Advice::variant)
        .returns(1, Advice::variants);
    return found.get(0);
  }

  @ParameterizedTest
  @CsvSource({
    "uncoalesced, uncoalesced, i * 8 + field, lie 32 bytes apart",
    "bank-conflicts, bank_conflicts, tile[threadIdx.x][row], padding of 1 element (4 bytes) to each row of 32 in tile",
    "spills, local_memory, sums[k], At 24 registers",
    "indexed-array, local_memory, counts[key], every index is a constant",
    "divergent-constants, divergent_constants, constant_table[entry], 32 addresses each",
    "needless-staging, needless_staging, staged[0], only what it wrote itself",
    "uncaught-reuse, uncaught_reuse, table[start + k], each sector 4 times",
    "few-stages, few_stages, STAGES, more stages",
    "narrow-tile, starved_tensor_cores, PRODUCT, wider along N",
    "low-occupancy, low_occupancy, in[i], 60 KiB of shared memory",
    "small-blocks, small_blocks, in[i], blocks of 256 threads",
    "pageable-copies, pageable_copies, '', cudaMallocHost",
    "missing-barrier, missing_barrier, 255 - threadIdx.x, __syncthreads()"
  })
  void theFlawedVariantAloneGetsItsAdviceWithItsLine(
      String workload, String kind, String code, String words) {
    Advice item = only(workload, kind);
    assertThat(item.code()).contains(code);
    assertThat(item.evidence() + " " + item.fix()).contains(words);
    assertThat(advice)
        .noneMatch(other -> other.runKey().equals(results.runKey(rows(workload).get(1))));
    assertThat(item.saving() == null).isEqualTo(kind.equals(MissingBarrier.NAME));
  }

  @ParameterizedTest
  @CsvSource({
    "bank-conflicts, bank_conflicts",
    "uncoalesced, uncoalesced",
    "small-blocks, small_blocks"
  })
  void thePromisedTimeIsNearThatOfTheFixedKernel(String workload, String kind) {
    Advice.Saving saving = only(workload, kind).saving();
    assertThat(saving.beforeNs() - saving.savedNs())
        .isCloseTo(rows(workload).get(1).timeNs(), withinPercentage(15));
  }

  @Test
  void aPaddingIsForTheRowsThatTheArrayHas(@TempDir Path own) throws IOException {
    Path source =
        Files.writeString(
            own.resolve("flip.cu"),
            """
            #define TILE 16
            __global__ void flip(float *out) {
              __shared__ float tile[TILE][TILE];
              tile[threadIdx.y][threadIdx.x] = blockIdx.x;
              __syncthreads();
              out[threadIdx.y * TILE + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
            }
            """);
    Invocation.succeeding("init", source);
    Invocation.succeeding(
        "sweep", own.resolve("flip.yaml"), "--arch", "t4", "--on", "cpu", "--out", own);
    assertThat(own.resolve("report.json"))
        .content()
        .contains("2 elements (8 bytes) to each row of 16 in tile");
  }

  @Test
  void withNoTraceTheCountersStillSpeak() {
    Review review =
        Reviewer.review(
            results,
            subject -> {
              throw new BadInputException("gone");
            },
            false);
    assertThat(review.advice()).extracting(Advice::kind).contains("bank_conflicts", "uncoalesced");
    assertThat(review.advice()).extracting(Advice::saving).containsOnlyNulls();
    assertThat(review.notes()).singleElement().asString().contains("gone");
  }
}
