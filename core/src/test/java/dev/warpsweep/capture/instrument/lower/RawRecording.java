package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.capture.instrument.Recording;
import dev.warpsweep.capture.program.BlockRange;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.LanePattern;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reports each request as text: "site mask address address ...", with global ones from 0. */
public final class RawRecording implements Recording, Recording.Part {
  private final List<BlockRange> ranges;
  private final Consumer<String> requests;
  private final WarpLog[] logs = new WarpLog[32];

  public RawRecording(Kernel kernel, List<BlockRange> ranges, Consumer<String> requests) {
    this.ranges = ranges;
    this.requests = requests;
    LanePattern[] last = new LanePattern[kernel.sites().size()];
    Arrays.fill(last, LanePattern.EMPTY);
    Arrays.setAll(logs, warp -> new WarpLog(last, new BitSet()));
  }

  @Override
  public List<BlockRange> ranges() {
    return ranges;
  }

  @Override
  public Part nextPart() {
    return this;
  }

  @Override
  public WarpLog warp(int warpInBlock) {
    return logs[warpInBlock];
  }

  @Override
  public void endBlock(long linearBlock) {
    for (WarpLog log : logs) {
      for (int at = 0, access = 0; at < log.path.size(); at += 2) {
        if (log.path.get(at) < 0) {
          requests.accept(describe(~log.path.get(at), log.patterns[access], log.bases[access++]));
        }
      }
      log.clear();
    }
  }

  @Override
  public void finish() {}

  private static String describe(int site, LanePattern pattern, long base) {
    long start = base >= Buffer.FIRST_BASE ? base - Buffer.FIRST_BASE : base;
    return IntStream.range(0, pattern.activeLanes())
        .mapToObj(rank -> " " + (start + pattern.offsetOfRank(rank)))
        .collect(Collectors.joining("", site + " " + Integer.toHexString(pattern.mask()), ""));
  }
}
