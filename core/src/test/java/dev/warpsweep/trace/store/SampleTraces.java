package dev.warpsweep.trace.store;

import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.CacheOperator;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.ChunkBuilder;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Copy;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.MemoryTrace;
import dev.warpsweep.trace.Resources;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.SourceLine;
import dev.warpsweep.trace.Space;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.WarpRecorder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Small traces made by hand. */
public final class SampleTraces {
  public static final SourceLine LINE = new SourceLine("copy.cu", 2);

  /** Stretch 0 has no access, 1 a load and a store, 2 the exit. */
  public static final Code COPY =
      new Code(
          List.of(
              List.of(instruction("S2R")),
              List.of(
                  instruction("LDG.E", site(Space.GLOBAL, Access.LOAD)),
                  instruction("STG.E", site(Space.GLOBAL, Access.STORE))),
              List.of(instruction("EXIT"))));

  private SampleTraces() {}

  public static Site site(Space space, Access access) {
    return new Site(space, access, 4, CacheOperator.ALL, Site.Origin.PLAIN, LINE);
  }

  public static Instruction instruction(String opcode, Site... sites) {
    return new Instruction(
        opcode, 2, -1, -1, 0, 0, -1, 0, new Instruction.Reads(1, 2), List.of(sites), LINE);
  }

  public static Manifest manifest(String workload, Map<String, String> params, int blocks) {
    List<String> swept = List.copyOf(params.keySet());
    String variant =
        swept.stream().map(name -> name + "=" + params.get(name)).collect(Collectors.joining(";"));
    return new Manifest(
        workload,
        variant.isEmpty() ? "default" : variant,
        params,
        swept,
        List.of(),
        workload,
        new Manifest.Capture("cpu", "", "sm_90", "by hand", "0"),
        List.of(new Buffer("data", Buffer.FIRST_BASE, 1 << 30, Buffer.Memory.DEVICE, null)),
        List.of(new Copy(0, 0, 1024, true, false)),
        List.of(
            new Launch(
                "copy",
                new Dim3(blocks, 1, 1),
                new Dim3(64, 1, 1),
                0,
                Launch.DRIVER_CHOOSES,
                new Resources(16, 0, 0, 0),
                List.of(),
                List.of())),
        Map.of(
            "copy.cu", "__global__ void copy(float* data) {\n  data[i] = data[j]; // é <b>\n}\n"));
  }

  /**
   * Each warp loops {@code trips} times. With a {@code random}, loads gather and lanes drop out.
   */
  public static MemoryTrace copy(int blocks, int trips, @Nullable SplittableRandom random) {
    List<Chunk> chunks = new ArrayList<>();
    ChunkBuilder builder = new ChunkBuilder(COPY, 2, chunks::add);
    WarpRecorder recorder = new WarpRecorder(COPY);
    long[] lanes = new long[32];
    for (int block = 0; block < blocks; block++) {
      builder.beginBlock(block);
      for (int warp = 0; warp < 2; warp++) {
        int loops = random == null ? trips : random.nextInt(trips + 1);
        recorder.step(0, -1);
        for (int request = 0; request < 2 * loops; request++) {
          if (request % 2 == 0) {
            recorder.step(1, -1);
          }
          long first = ((long) request * blocks + block) * 64 + warp * 32;
          boolean gathers = random != null && request % 2 == 0;
          Arrays.setAll(
              lanes, l -> Buffer.FIRST_BASE + 4 * (gathers ? random.nextInt(1 << 20) : first + l));
          int mask = gathers && random.nextInt(4) == 0 ? random.nextInt() * random.nextInt(2) : -1;
          recorder.request(mask, lanes);
        }
        recorder.step(2, -1);
        builder.addWarp(recorder.finish());
      }
      if (random != null && random.nextInt(4) == 0) {
        builder.flush();
      }
    }
    builder.flush();
    return new MemoryTrace(manifest("copy", Map.of(), blocks), List.of(COPY), List.of(chunks));
  }

  /** Every step and every lane's address, in order. */
  public static List<String> events(Trace trace) {
    List<String> events = new ArrayList<>();
    int[] warpsPerBlock = {0};
    Chunk.Visitor visitor =
        new Chunk.Visitor() {
          @Override
          public void warp(long block, int warp) {
            events.add("warp " + (block * warpsPerBlock[0] + warp));
          }

          @Override
          public void stretch(int stretch, int mask) {
            events.add("stretch " + stretch + " " + mask);
          }

          @Override
          public void request(int site, LanePattern pattern, long base) {
            long[] lanes = new long[pattern.activeLanes()];
            Arrays.setAll(lanes, rank -> base + pattern.offsetOfRank(rank));
            events.add("site " + site + " " + pattern.mask() + Arrays.toString(lanes));
          }
        };
    for (int launch = 0; launch < trace.manifest().launches().size(); launch++) {
      warpsPerBlock[0] = trace.manifest().launches().get(launch).warpsPerBlock();
      trace.chunks(launch).forEachRemaining(chunk -> chunk.visit(visitor));
    }
    return events;
  }
}
