package dev.warpsweep.capture;

import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;

/** The distinct cache lines of global memory that blocks have touched, near enough. */
final class TouchedLines {
  private static final int LINE_SHIFT = 7;

  private final Code code;
  private final BitSet lines = new BitSet();
  private final IdentityHashMap<LanePattern, long[]> lineOffsets = new IdentityHashMap<>();
  private long bytes;

  TouchedLines(Code code) {
    this.code = code;
  }

  void add(Chunk chunk, long block) {
    if (block == chunk.firstBlock()) {
      lineOffsets.clear();
    }
    List<Site> sites = code.sites();
    Chunk.Visitor visitor =
        (site, pattern, base) -> {
          if (sites.get(site).space() == Space.GLOBAL) {
            for (long offset : lineOffsets.computeIfAbsent(pattern, TouchedLines::oneLaneALine)) {
              touch(base + offset);
            }
          }
        };
    chunk.visit(block, visitor);
  }

  long bytes() {
    return bytes;
  }

  private void touch(long address) {
    int line = (int) ((address - Buffer.FIRST_BASE) >> LINE_SHIFT);
    if (line >= 0 && !lines.get(line)) {
      lines.set(line);
      bytes += 1 << LINE_SHIFT;
    }
  }

  private static long[] oneLaneALine(LanePattern pattern) {
    return IntStream.range(0, pattern.activeLanes())
        .mapToLong(rank -> pattern.offsetOfRank(rank) >> LINE_SHIFT << LINE_SHIFT)
        .distinct()
        .toArray();
  }
}
