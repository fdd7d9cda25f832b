package dev.warpsweep.advice;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.interop.Importer;
import dev.warpsweep.results.Figure;
import dev.warpsweep.results.LineCost;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Run;
import dev.warpsweep.results.Words;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.SourceLine;
import dev.warpsweep.trace.Space;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.WarpCursor;
import dev.warpsweep.trace.edit.EditedTrace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One launch that an {@link Advisor} looks into. Its trace may be gone, or not worth reading. */
record Case(Run run, ResultRow row, Advisor.Sign sign, Architecture gpu, Optional<Trace> trace) {
  /** A warp request, as {@link #block} lists it. {@code barriers} counts those passed before it. */
  record Request(int warp, int barriers, Site site, LanePattern pattern, long base) {
    long address(int rank) {
      return base + pattern.offsetOfRank(rank);
    }
  }

  /** A block repeats itself long before this. */
  private static final int MOST_REQUESTS_A_WARP = 4096;

  /** A loop without requests may have any number of trips. */
  private static final int MOST_STEPS_A_WARP = 1 << 20;

  /** A launch with more requests to edit one by one is priced on a sample of its blocks. */
  private static final double MOST_EDITED_REQUESTS = 2e6;

  LineCost line() {
    return Objects.requireNonNull(sign.line());
  }

  /** Whether there is a trace, and one that knows its barriers and copies as an import does not. */
  boolean tracedHere() {
    return trace.isPresent() && !imported();
  }

  boolean imported() {
    return Importer.ALL.containsKey(row.subject().backend());
  }

  /** The first line that touches a space, or else memory at all, to stand for the kernel. */
  SourceLine firstLine(Space space) {
    return Stream.of(row.lines())
        .filter(line -> line.line() > 0)
        .min(Comparator.comparing((LineCost line) -> line.space() != space))
        .map(LineCost::source)
        .orElse(SourceLine.UNKNOWN);
  }

  /** The requests of a block from the middle of the first chunk; none if there is no trace. */
  List<Request> typicalBlock() {
    return trace
        .map(open -> open.chunks(row.launch()).next())
        .map(chunk -> block(chunk, chunk.firstBlock() + chunk.blocks() / 2))
        .orElse(List.of());
  }

  /** Warp by warp, the requests with which one of a chunk's blocks starts. */
  List<Request> block(Chunk chunk, long block) {
    Code code = chunk.code();
    List<Request> requests = new ArrayList<>();
    for (int warp = 0; warp < chunk.warpsPerBlock(); warp++) {
      WarpCursor cursor = chunk.cursor(block, warp);
      int barriers = 0;
      for (int seen = 0, steps = 0;
          seen < MOST_REQUESTS_A_WARP && steps++ < MOST_STEPS_A_WARP && cursor.nextStep(); ) {
        int index = code.firstSite(cursor.stretch());
        for (Instruction instruction : code.stretches().get(cursor.stretch())) {
          barriers += instruction.barrier() == Instruction.NONE ? 0 : 1;
          for (Site site : instruction.sites()) {
            if (cursor.pattern(index).mask() != 0 && site.space() != Space.OPERAND) {
              requests.add(
                  new Request(warp, barriers, site, cursor.pattern(index), cursor.base(index)));
            }
            index++;
            seen++;
          }
        }
      }
    }
    return requests;
  }

  /** A replay on the same GPU, with this launch of the trace edited. */
  @Nullable WhatIf editing(String assumption, UnaryOperator<EditedTrace> edit) {
    return trace
        .map(
            open ->
                new WhatIf.Replayed(
                    assumption,
                    edit.apply(EditedTrace.of(open, row.launch()))
                        .within(
                            MOST_EDITED_REQUESTS,
                            (long) (gpu.sms() * row.get(Figure.BLOCKS_PER_SM))),
                    gpu))
        .orElse(null);
  }

  /** A replay of the same trace on other hardware, which stands for a change to the kernel. */
  @Nullable WhatIf on(String assumption, Architecture other) {
    return trace.map(open -> new WhatIf.Replayed(assumption, open, other)).orElse(null);
  }

  static Architecture scaled(Architecture gpu, double factor, List<Key> keys) {
    return gpu.with(
        keys.stream()
            .collect(
                Collectors.toMap(
                    Key::dotted,
                    key -> String.format(Locale.ROOT, "%.6f", factor * gpu.real(key)))));
  }

  /** A line's work for each request, and the least that it could be. */
  String perRequest(String unit) {
    double requests = Math.max(1, row.requests(line()));
    return Words.count(requests)
        + " "
        + line().kind()
        + " requests take "
        + Words.number(line().work() / requests)
        + " "
        + unit
        + " each, where "
        + Words.number(row.idealWork(line()) / requests)
        + " would do";
  }
}
