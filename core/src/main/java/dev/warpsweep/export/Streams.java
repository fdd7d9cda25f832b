package dev.warpsweep.export;

import dev.warpsweep.io.parquet.Column;
import dev.warpsweep.io.parquet.Schema;
import dev.warpsweep.model.common.ReplayListener;
import dev.warpsweep.results.ResultTables;
import dev.warpsweep.results.Traffic;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;
import dev.warpsweep.trace.Texture;
import dev.warpsweep.trace.Trace;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns what a replay tells of its requests into rows. */
final class Streams {
  private static final String ORDER =
      "The place in this launch's stream, from 0; a sample leaves gaps";
  private static final String LEVEL =
      "The farthest that it went: shared, constant_cache, l1, l2, far_l2, dram or host";

  /** What the rows of all three tables have. */
  private record Event(
      String runKey,
      long order,
      long cycle,
      int sm,
      int number,
      Site site,
      ReplayListener.Level level) {}

  /** A lane of a warp request: for the table of requests, its first. */
  record Lane(
      Event event,
      long block,
      int warp,
      int mask,
      int lane,
      long address,
      @Nullable Buffer buffer) {}

  record L2Request(
      Event event, int slice, long address, int sectors, boolean write, @Nullable Buffer buffer) {}

  private final Trace trace;
  private final List<String> runKeys;
  private final RandomSubset sample;
  private final long[] orders;
  private final TreeMap<Long, Buffer> buffers = new TreeMap<>();

  /** {@code runKeys} has an entry for each launch, which is empty if the launch is not wanted. */
  Streams(Trace trace, List<String> runKeys, RandomSubset sample) {
    this.trace = trace;
    this.runKeys = runKeys;
    this.sample = sample;
    orders = new long[runKeys.size()];
    trace.manifest().buffers().forEach(buffer -> buffers.put(buffer.base(), buffer));
  }

  static Schema<Lane> requestSchema(boolean byLane) {
    Schema<Lane> schema =
        common(Lane::event)
            .whole("block", "", "The linear index in the grid, x fastest", Lane::block)
            .whole("warp", "", "Within the block", Lane::warp)
            .text(
                "space",
                "global, shared, local, constant or texture",
                lane -> ResultTables.label(lane.event.site.space()))
            .text(
                "access",
                "load, store, atomic and so on",
                lane -> ResultTables.label(lane.event.site.access()))
            .whole(
                "width_bytes",
                "bytes",
                "What each lane moves",
                lane -> lane.event.site.widthBytes());
    if (byLane) {
      schema.whole("lane", "", "Within the warp", Lane::lane);
    } else {
      schema.whole(
          "mask", "", "A bit for each active lane", lane -> Integer.toUnsignedLong(lane.mask));
    }
    return schema
        .whole(
            "address",
            "bytes",
            (byLane ? "Within" : "Of the first active lane, within")
                + " its space; packed coordinates for a texture",
            Lane::address)
        .text(
            "buffer",
            "The buffer of a global or texture access",
            lane -> lane.buffer == null ? null : lane.buffer.name())
        .whole(
            "buffer_offset",
            "bytes",
            "A global address, from its buffer's start",
            lane ->
                lane.buffer == null || lane.event.site.space() != Space.GLOBAL
                    ? null
                    : lane.address - lane.buffer.base());
  }

  static Schema<L2Request> l2Schema() {
    return common(L2Request::event)
        .whole("slice", "", "The L2 slice", L2Request::slice)
        .whole("address", "bytes", "The start of the line", L2Request::address)
        .whole(
            "sector_mask",
            "",
            "A bit for each 32-byte sector of the line that is wanted",
            L2Request::sectors)
        .add("write", Column.Type.BOOLEAN, "", "False for a read", L2Request::write)
        .text(
            "buffer",
            "The buffer that holds the line, if one does",
            request -> request.buffer == null ? null : request.buffer.name());
  }

  private static <T> Schema<T> common(Function<T, Event> event) {
    return new Schema<T>()
        .text(ResultTables.RUN_KEY, ResultTables.RUN_KEY_MEANING, row -> event.apply(row).runKey)
        .whole("seq", "", ORDER, row -> event.apply(row).order)
        .whole("cycle", "cycles", "When it happened, in SM cycles", row -> event.apply(row).cycle)
        .whole("sm", "", "The SM that made it", row -> event.apply(row).sm)
        .whole(
            "site",
            "",
            "The access in the machine code; see the trace's sites.parquet",
            row -> event.apply(row).number)
        .text("file", "The source file", row -> event.apply(row).site.source().file())
        .whole(
            "line",
            "",
            "Counted from 1; 0 if not known",
            row -> event.apply(row).site.source().line())
        .text("level", LEVEL, row -> ResultTables.label(event.apply(row).level));
  }

  ReplayListener requests(boolean byLane, Consumer<Lane> out) {
    return new ReplayListener() {
      @Override
      public void request(
          int launch,
          long cycle,
          int sm,
          long block,
          int warp,
          int site,
          LanePattern pattern,
          long base,
          Level level) {
        Event event = chosen(launch, cycle, sm, site, level);
        int lanes = byLane ? pattern.mask() : Integer.lowestOneBit(pattern.mask());
        for (; event != null && lanes != 0; lanes &= lanes - 1) {
          int lane = Integer.numberOfTrailingZeros(lanes);
          long address = base + pattern.offsetOfLane(lane);
          Buffer buffer =
              switch (event.site.space()) {
                case GLOBAL -> bufferAt(address);
                case TEXTURE -> trace.manifest().buffers().get(Texture.bufferOf(address));
                default -> null;
              };
          out.accept(new Lane(event, block, warp, pattern.mask(), lane, address, buffer));
        }
      }
    };
  }

  ReplayListener l2Requests(Consumer<L2Request> out) {
    return new ReplayListener() {
      @Override
      public void l2Request(
          int launch,
          long cycle,
          int sm,
          int slice,
          int site,
          long lineAddress,
          int sectors,
          boolean write,
          Level level) {
        Event event = chosen(launch, cycle, sm, site, level);
        if (event != null) {
          Buffer buffer =
              bufferAt(
                  lineAddress
                      + (long) Traffic.SECTOR_BYTES * Integer.numberOfTrailingZeros(sectors));
          out.accept(new L2Request(event, slice, lineAddress, sectors, write, buffer));
        }
      }
    };
  }

  private @Nullable Event chosen(
      int launch, long cycle, int sm, int site, ReplayListener.Level level) {
    String key = runKeys.get(launch);
    long order = orders[launch]++;
    return key.isEmpty() || !sample.keeps(key, order)
        ? null
        : new Event(key, order, cycle, sm, site, trace.code(launch).sites().get(site), level);
  }

  private @Nullable Buffer bufferAt(long address) {
    Map.Entry<Long, Buffer> below = buffers.floorEntry(address);
    return below != null && address - below.getKey() < below.getValue().bytes()
        ? below.getValue()
        : null;
  }
}
