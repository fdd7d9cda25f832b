package dev.warpsweep.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BulkCopyTest {
  private static final long BASE = Buffer.FIRST_BASE;

  private static List<String> rows(TensorMap map, int[] start, int... offsets) {
    List<String> rows = new ArrayList<>();
    TensorMap.of(BASE, map.words())
        .rows(
            start,
            offsets,
            (address, bytes, inBounds) ->
                rows.add((inBounds ? address - BASE + "+" : "zeros ") + bytes));
    return rows;
  }

  @Test
  void aTiledBoxTakesEveryNthRowAndIsCutAtTheEdges() {
    TensorMap map =
        new TensorMap(
            BASE,
            List.of(8L, 4L),
            List.of(4L, 1L << 33),
            List.of(8, 5),
            List.of(1, 2),
            128,
            256,
            List.of(),
            List.of());
    assertThat(TensorMap.of(BASE, map.words())).isEqualTo(map);
    assertThat(rows(map, new int[] {4, 0}))
        .containsExactly("16+16", "zeros 16", (1L << 34) + 16 + "+16", "zeros 16", "zeros 32");
  }

  @Test
  void im2colWalksThePaddedImagesPixelByPixel() {
    // Two images of three pixels, padded by one for a filter of three, at the filter's first tap.
    TensorMap map =
        new TensorMap(
            BASE,
            List.of(16L, 3L, 2L),
            List.of(1L, 16L, 48L),
            List.of(16, 5),
            List.of(1, 1, 1),
            0,
            0,
            List.of(-1),
            List.of(-1));
    assertThat(rows(map, new int[] {0, -1, 0}, 0))
        .containsExactly("zeros 16", "0+16", "16+16", "zeros 16", "48+16");
    assertThat(rows(map, new int[] {0, -1, 0}, 2))
        .containsExactly("16+16", "32+16", "zeros 16", "64+16", "80+16");
  }

  @Test
  void foldedCopiesComeToTheSameRequestsAsUnrolledOnes() {
    Random random = new Random(15);
    for (int round = 0; round < 40; round++) {
      Chunk chunk = boxes(random);
      List<Long> unrolled = new ArrayList<>();
      chunk.visit(
          (site, pattern, base) ->
              addLanes(site == 0 ? pattern : LanePattern.EMPTY, base, List.of(), unrolled));
      List<Long> folded = new ArrayList<>();
      RepeatedRequests requests = new RepeatedRequests(chunk, site -> site.space() == Space.GLOBAL);
      BlockGroup.of(chunk.runs())
          .forEach(
              group ->
                  requests.visit(
                      group,
                      (site, pattern, base, repeats) -> addLanes(pattern, base, repeats, folded)));
      Collections.sort(unrolled);
      Collections.sort(folded);
      assertThat(folded).isNotEmpty().isEqualTo(unrolled);
    }
  }

  /** Blocks whose loops move a box along the rows, in some rounds past the tensor's edges. */
  private static Chunk boxes(Random random) {
    TensorMap map =
        new TensorMap(
            BASE,
            List.of(16L * (4 + random.nextInt(40)), 4L + random.nextInt(20)),
            List.of(1L, 1024L),
            List.of(32, 3),
            List.of(1, 1),
            0,
            0,
            List.of(),
            List.of());
    List<Site> sites =
        new ArrayList<>(
            List.of(Site.bulk(Access.BULK_LOAD, CacheOperator.ALL, SourceLine.UNKNOWN)));
    sites.addAll(Collections.nCopies(6, Site.operand(Access.VALUE, SourceLine.UNKNOWN)));
    Code code =
        new Code(
            List.of(
                List.of(
                    new Instruction(
                        "UTMALDG.2D",
                        1,
                        -1,
                        -1,
                        0,
                        0,
                        -1,
                        0,
                        Instruction.Reads.NONE,
                        sites,
                        SourceLine.UNKNOWN))));
    List<Chunk> chunks = new ArrayList<>();
    ChunkBuilder builder = new ChunkBuilder(code, 1, chunks::add);
    WarpRecorder recorder = new WarpRecorder(code);
    int firstX = 16 * (random.nextInt(3) - 1);
    for (int block = 0; block < 5; block++) {
      builder.beginBlock(block);
      for (int trip = 0; trip < 12; trip++) {
        recorder.step(0, 1);
        for (long value : new long[] {BASE, 0, 0, 0}) {
          recorder.request(1, new long[] {value});
        }
        recorder.request(-1, map.words());
        recorder.request(1, new long[] {Integer.toUnsignedLong(firstX + 32 * trip)});
        recorder.request(1, new long[] {3L * block});
      }
      builder.addWarp(recorder.finish());
    }
    builder.flush();
    return chunks.get(0);
  }

  private static void addLanes(
      LanePattern pattern, long base, List<RepeatedRequests.Repeat> repeats, List<Long> to) {
    if (repeats.isEmpty()) {
      for (int rank = 0; rank < pattern.activeLanes(); rank++) {
        to.add(base + pattern.offsetOfRank(rank));
      }
      return;
    }
    for (long trip = 0; trip < repeats.get(0).count(); trip++) {
      addLanes(
          pattern, base + trip * repeats.get(0).stride(), repeats.subList(1, repeats.size()), to);
    }
  }
}
