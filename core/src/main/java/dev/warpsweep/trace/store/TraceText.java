package dev.warpsweep.trace.store;

import dev.warpsweep.BadInputException;
import dev.warpsweep.TextTable;
import dev.warpsweep.trace.BlockClass;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Copy;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.Resources;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.SourceLine;
import dev.warpsweep.trace.WarpCursor;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A stored trace in words. */
public record TraceText(StoredTrace trace) {
  private record Kind(SourceLine source, String space, String access, int widthBytes) {}

  /** Reads every chunk, so a trace that gets an overview is whole. */
  public String overview() {
    Manifest manifest = trace.manifest();
    Manifest.Capture capture = manifest.capture();
    TraceSummary summary = trace.summary();
    StringBuilder text = new StringBuilder();
    line(text, "%s %s", manifest.workload(), manifest.variant());
    line(text, "  parameters  %s", manifest.params());
    line(
        text,
        "  captured    %s, for %s (%s)",
        (capture.backend() + " " + capture.device()).strip(),
        capture.target(),
        capture.compiler());
    line(text, "  size        %,d requests in %,d bytes", summary.requests(), summary.bytes());
    line(text, "  digest      %s", summary.digest());
    TextTable buffers = new TextTable("buffer", "bytes", "memory", "copied in", "copied out");
    for (int index = 0; index < manifest.buffers().size(); index++) {
      Buffer buffer = manifest.buffers().get(index);
      String memory = buffer.texture() == null ? label(buffer.memory()) : "texture";
      buffers.add(buffer.name(), buffer.bytes(), memory, copied(index, true), copied(index, false));
    }
    text.append('\n').append(buffers);
    for (int index = 0; index < manifest.launches().size(); index++) {
      Launch launch = manifest.launches().get(index);
      LaunchTotals totals = summary.launches().get(index);
      Resources resources = launch.resources();
      text.append('\n');
      line(
          text,
          "launch %d: %s, grid %s, block %s",
          index,
          launch.kernel(),
          launch.grid(),
          launch.block());
      if (trace.firstEqual(index) < index) {
        line(text, "  the same as launch %d", trace.firstEqual(index));
        continue;
      } else if (!launch.untraced().isEmpty()) {
        line(text, "  not traced: %s", launch.untraced());
        continue;
      } else if (!launch.backend().isEmpty()) {
        line(text, "  traced by %s", launch.backend());
      }
      if (launch.dependsOnResidency()) {
        line(text, "  %,d blocks ran in turns", launch.residentBlocks());
      }
      line(
          text,
          "  %d registers, %,d bytes shared, %,d bytes local",
          resources.registers(),
          resources.staticSharedBytes() + launch.dynamicSharedBytes(),
          resources.localBytes());
      line(
          text,
          "  %,d of %,d blocks, %,d warp instructions, %,d requests",
          totals.blocks(),
          launch.grid().count(),
          totals.warpInstructions(),
          totals.requests());
      text.append('\n').append(accesses(index));
    }
    return text.toString();
  }

  /** Each request of one block. One in a loop is listed once, for the first trip. */
  public String block(int launch, long block) {
    int launches = trace.manifest().launches().size();
    if (launch < 0 || launch >= launches) {
      throw new BadInputException(
          "--launch: found " + launch + ", expected 0 to " + (launches - 1));
    }
    Chunk chunk =
        trace
            .chunkOf(launch, block)
            .orElseThrow(() -> new BadInputException("--block: the trace holds no block " + block));
    Code code = chunk.code();
    TextTable table =
        new TextTable(
            "warp", "site", "source", "space", "access", "mask", "base", "lane offsets", "loops");
    for (int warp = 0; warp < chunk.warpsPerBlock(); warp++) {
      for (WarpCursor cursor = chunk.cursor(block, warp); cursor.nextStepOfFirstTrips(); ) {
        int end = code.firstSite(cursor.stretch() + 1);
        for (int index = code.firstSite(cursor.stretch()); index < end; index++) {
          Site site = code.sites().get(index);
          LanePattern pattern = cursor.pattern(index);
          if (pattern.mask() != 0) {
            table.add(
                warp,
                index,
                site.source(),
                label(site.space()),
                label(site.access()),
                HexFormat.of().toHexDigits(pattern.mask()),
                "0x" + Long.toHexString(cursor.base(index)),
                offsets(pattern),
                loops(cursor, index));
          }
        }
      }
    }
    BlockClass work = chunk.runOf(block).blockClass();
    StringBuilder text = new StringBuilder();
    line(
        text,
        "block %d: %,d warp instructions, %,d requests",
        block,
        work.instructions(),
        work.requests());
    return text.append(table).toString();
  }

  /** The loops around a request, from the innermost. */
  private static String loops(WarpCursor cursor, int site) {
    return IntStream.range(0, cursor.loops())
        .mapToObj(level -> cursor.trips(level) + " trips by " + cursor.stride(level, site))
        .collect(Collectors.joining(" in "));
  }

  private TextTable accesses(int launch) {
    List<Site> sites = trace.code(launch).sites();
    long[] requests = new long[sites.size()];
    long[] lanes = new long[sites.size()];
    for (Iterator<Chunk> chunks = trace.chunks(launch); chunks.hasNext(); ) {
      chunks
          .next()
          .forEachScript(
              (script, warps) ->
                  script.forEachRequest(
                      (site, pattern, times) -> {
                        requests[site] += warps * times;
                        lanes[site] += warps * times * pattern.activeLanes();
                      }));
    }
    Map<Kind, long[]> sums = new LinkedHashMap<>();
    for (int index = 0; index < requests.length; index++) {
      Site site = sites.get(index);
      if (requests[index] > 0) {
        String access =
            label(site.access()) + (site.origin() == Site.Origin.SPILL ? " (spill)" : "");
        long[] sum =
            sums.computeIfAbsent(
                new Kind(site.source(), label(site.space()), access, site.widthBytes()),
                kind -> new long[2]);
        sum[0] += requests[index];
        sum[1] += lanes[index];
      }
    }
    TextTable table =
        new TextTable("source", "space", "access", "bytes a lane", "requests", "active lanes");
    sums.forEach(
        (kind, sum) ->
            table.add(
                kind.source,
                kind.space,
                kind.access,
                kind.widthBytes,
                sum[0],
                sum[1] / (double) sum[0]));
    return table;
  }

  private long copied(int buffer, boolean toDevice) {
    return trace.manifest().copies().stream()
        .filter(copy -> copy.buffer() == buffer && copy.toDevice() == toDevice)
        .mapToLong(Copy::bytes)
        .sum();
  }

  private static String offsets(LanePattern pattern) {
    long[] offsets = new long[pattern.activeLanes()];
    Arrays.setAll(offsets, pattern::offsetOfRank);
    boolean even =
        offsets.length > 2
            && IntStream.range(0, offsets.length).allMatch(i -> offsets[i] == i * offsets[1]);
    return even ? "stride " + offsets[1] : Arrays.toString(offsets);
  }

  private static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private static void line(StringBuilder text, String format, Object... values) {
    text.append(TextTable.plain(String.format(Locale.ROOT, format, values))).append('\n');
  }
}
