package dev.warpsweep.trace.edit;

import dev.warpsweep.trace.BlockGroup;
import dev.warpsweep.trace.BlockStrides;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.Resources;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Trace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A trace as it would be after a fix to one of its launches, worked out as it is read. */
public record EditedTrace(
    Trace trace,
    int launch,
    Manifest manifest,
    Code code,
    Predicate<Site> chosen,
    Supplier<Edit> edits)
    implements Trace {
  /** Changes the requests of one block. */
  public interface Edit {
    /** Changes {@code lanes}, the addresses by lane, and returns the mask of those still active. */
    int apply(Site site, int mask, long[] lanes);

    /** Whether it depends on earlier requests, and so must see every trip of a loop. */
    default boolean remembers() {
      return false;
    }

    static Edit remembering(Edit edit) {
      return new Edit() {
        @Override
        public int apply(Site site, int mask, long[] lanes) {
          return edit.apply(site, mask, lanes);
        }

        @Override
        public boolean remembers() {
          return true;
        }
      };
    }
  }

  public static EditedTrace of(Trace trace, int launch) {
    return new EditedTrace(
        trace,
        launch,
        trace.manifest(),
        trace.code(launch),
        site -> false,
        () -> (site, mask, lanes) -> mask);
  }

  /** Each block gets a new edit, for the requests of the {@code sites}. */
  public EditedTrace requests(Predicate<Site> sites, Supplier<Edit> forBlock) {
    return new EditedTrace(trace, launch, manifest, code, sites, forBlock);
  }

  public EditedTrace without(Predicate<Site> sites) {
    return requests(sites, () -> EditedChunks.REMOVAL);
  }

  public EditedTrace withoutBarriers() {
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
  public EditedTrace taking(int registers, int sharedBytes) {
    Launch old = manifest.launches().get(launch);
    List<Launch> launches = new ArrayList<>(manifest.launches());
    Resources resources =
        new Resources(registers, 0, old.resources().localBytes(), old.resources().barriers());
    launches.set(launch, old.withResources(resources, sharedBytes));
    Manifest edited = manifest.with(launches, manifest.sources());
    return new EditedTrace(trace, launch, edited, code, chosen, edits);
  }

  /**
   * The requests of the blocks that must be edited one by one, because the edit does not hold for
   * all the blocks or trips that a request stands for.
   */
  public double unfoldedRequests() {
    if (code.sites().stream().noneMatch(chosen) || EditedChunks.REMOVAL.equals(edits.get())) {
      return 0;
    }
    double requests = 0;
    for (Iterator<Chunk> chunks = trace.chunks(launch); chunks.hasNext(); ) {
      for (BlockGroup group : BlockGroup.of(chunks.next().runs())) {
        BlockStrides strides = group.template().strides();
        boolean once =
            strides != null
                && !EditedChunks.moves(strides, site -> chosen.test(code.sites().get(site)));
        requests +=
            (double) group.template().blockClass().requests()
                * (once ? 1 : (double) group.blocks());
      }
    }
    return requests;
  }

  /**
   * The same for a sample of the launch, if that brings its {@link #unfoldedRequests} down to about
   * so many. Its {@link #trace} is then the sample as it was.
   */
  public EditedTrace within(double mostRequests, long waveBlocks) {
    Launch own = manifest.launches().get(launch);
    double blocks = (double) own.grid().count();
    double middle = Math.max(2.0 * (double) waveBlocks, blocks * mostRequests / unfoldedRequests());
    boolean maySample =
        own.sample().isEmpty() && own.residentBlocks() == 0 && own.cluster().count() == 1;
    if (!maySample || middle > blocks / 3) {
      return this;
    }
    PartialTrace part = PartialTrace.of(trace, launch, waveBlocks, (long) middle);
    List<Launch> launches = new ArrayList<>(manifest.launches());
    launches.set(launch, own.withSample(part.manifest().launches().get(launch).sample()));
    return new EditedTrace(
        part, launch, manifest.with(launches, manifest.sources()), code, chosen, edits);
  }

  /** The same in memory, for a reader that goes through the edited launch several times. */
  public Trace held() {
    List<Chunk> edited = new ArrayList<>();
    chunks(launch).forEachRemaining(edited::add);
    EditedTrace rest = this;
    return new Trace() {
      @Override
      public Manifest manifest() {
        return manifest;
      }

      @Override
      public Code code(int index) {
        return rest.code(index);
      }

      @Override
      public Iterator<Chunk> chunks(int index) {
        return index == launch ? edited.iterator() : trace.chunks(index);
      }

      @Override
      public int firstEqual(int index) {
        return index == launch || trace.firstEqual(index) == launch
            ? index
            : trace.firstEqual(index);
      }
    };
  }

  public int registers() {
    return manifest.launches().get(launch).resources().registers();
  }

  public int sharedBytes() {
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
    return new EditedChunks(
        original, code, manifest.launches().get(launch).warpsPerBlock(), chosen, edits);
  }

  /** An edit that puts the lanes side by side, in the aligned block of memory of the first. */
  public static int sideBySide(Site site, int mask, long[] lanes) {
    long start =
        lanes[Integer.numberOfTrailingZeros(mask)]
            & -((long) LanePattern.LANES * site.widthBytes());
    Arrays.setAll(lanes, lane -> start + (long) lane * site.widthBytes());
    return mask;
  }
}
