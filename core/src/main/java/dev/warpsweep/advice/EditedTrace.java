package dev.warpsweep.advice;

import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.ChunkBuilder;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.Resources;
import dev.warpsweep.trace.Script;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Trace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A trace as it would be after a fix to one of its launches, worked out as it is read. */
record EditedTrace(
    Trace trace,
    int launch,
    Manifest manifest,
    Code code,
    Predicate<Site> chosen,
    Supplier<Edit> edits)
    implements Trace {
  /** Changes the requests of one block. */
  interface Edit {
    /** Changes {@code lanes}, the addresses by lane, and returns the mask of those still active. */
    int apply(Site site, int mask, long[] lanes);
  }

  static EditedTrace of(Trace trace, int launch) {
    return new EditedTrace(
        trace,
        launch,
        trace.manifest(),
        trace.code(launch),
        site -> false,
        () -> (site, mask, lanes) -> mask);
  }

  /** Each block gets a new edit, for the requests of the {@code sites}. */
  EditedTrace requests(Predicate<Site> sites, Supplier<Edit> forBlock) {
    return new EditedTrace(trace, launch, manifest, code, sites, forBlock);
  }

  EditedTrace without(Predicate<Site> sites) {
    return requests(sites, () -> (site, mask, lanes) -> 0);
  }

  EditedTrace withoutBarriers() {
    UnaryOperator<Instruction> plain =
        i ->
            i.barrier() == Instruction.NONE
                ? i
                : new Instruction(
                    "NOP",
                    1,
                    Instruction.NONE,
                    Instruction.NONE,
                    0,
                    0,
                    Instruction.NONE,
                    0,
                    Instruction.Reads.NONE,
                    i.sites(),
                    i.source());
    Code edited =
        new Code(
            code.stretches().stream()
                .map(stretch -> stretch.stream().map(plain).toList())
                .toList());
    return new EditedTrace(trace, launch, manifest, edited, chosen, edits);
  }

  /** {@code sharedBytes} is static and dynamic together. */
  EditedTrace taking(int registers, int sharedBytes) {
    Launch old = manifest.launches().get(launch);
    List<Launch> launches = new ArrayList<>(manifest.launches());
    Resources resources =
        new Resources(registers, 0, old.resources().localBytes(), old.resources().barriers());
    launches.set(
        launch,
        new Launch(
            old.kernel(),
            old.grid(),
            old.block(),
            sharedBytes,
            old.carveoutPct(),
            resources,
            old.variables(),
            old.sample()));
    Manifest edited = manifest.with(launches, manifest.sources());
    return new EditedTrace(trace, launch, edited, code, chosen, edits);
  }

  int registers() {
    return manifest.launches().get(launch).resources().registers();
  }

  int sharedBytes() {
    Launch own = manifest.launches().get(launch);
    return own.resources().staticSharedBytes() + own.dynamicSharedBytes();
  }

  @Override
  public Code code(int index) {
    return index == launch ? code : trace.code(index);
  }

  @Override
  public Iterator<Chunk> chunks(int index) {
    Iterator<Chunk> original = trace.chunks(index);
    if (index != launch || code.sites().stream().noneMatch(chosen)) {
      return original;
    }
    Deque<Chunk> ready = new ArrayDeque<>();
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return !ready.isEmpty() || original.hasNext();
      }

      @Override
      public Chunk next() {
        if (ready.isEmpty()) {
          edit(original.next(), ready::add);
        }
        return ready.remove();
      }
    };
  }

  private void edit(Chunk chunk, Consumer<Chunk> sink) {
    Site[] edited =
        code.sites().stream().map(site -> chosen.test(site) ? site : null).toArray(Site[]::new);
    LanePattern[] last = new LanePattern[edited.length];
    Arrays.fill(last, LanePattern.EMPTY);
    long[] lanes = new long[LanePattern.LANES];
    ChunkBuilder builder = new ChunkBuilder(code, chunk.warpsPerBlock(), sink);
    for (int block = 0, warp = 0; block < chunk.blocks(); block++) {
      builder.beginBlock(chunk.firstBlock() + block);
      Edit edit = edits.get();
      for (; warp < (block + 1) * chunk.warpsPerBlock(); warp++) {
        Script script = chunk.script(warp);
        int[] slots = script.route().slots();
        LanePattern[] patterns = new LanePattern[slots.length];
        long[] bases = new long[slots.length];
        for (int request = 0; request < slots.length; request++) {
          int site = script.route().sites()[slots[request]];
          LanePattern pattern = chunk.patterns().get(script.patterns()[request]);
          long base =
              chunk.origins()[chunk.firstOrigin()[warp] + slots[request]]
                  + script.offsets()[request];
          if (edited[site] != null && pattern.mask() != 0) {
            pattern.addresses(base, lanes);
            int mask = edit.apply(edited[site], pattern.mask(), lanes);
            last[site] =
                last[site].describes(mask, lanes) ? last[site] : LanePattern.of(mask, lanes);
            pattern = last[site];
            base = mask == 0 ? 0 : lanes[Integer.numberOfTrailingZeros(mask)];
          }
          patterns[request] = pattern;
          bases[request] = base;
        }
        builder.addWarp(script.route(), patterns, bases);
      }
    }
    builder.flush();
  }

  /** An edit that puts the lanes side by side, in the aligned block of memory of the first. */
  static int sideBySide(Site site, int mask, long[] lanes) {
    long start =
        lanes[Integer.numberOfTrailingZeros(mask)]
            & -((long) LanePattern.LANES * site.widthBytes());
    Arrays.setAll(lanes, lane -> start + (long) lane * site.widthBytes());
    return mask;
  }
}
