package dev.warpsweep.capture.instrument;

import dev.warpsweep.capture.instrument.lower.NotLowerable;
import dev.warpsweep.capture.instrument.lower.WarpLog;
import dev.warpsweep.capture.program.Texels;
import dev.warpsweep.isa.ptx.BasicBlock;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.MemorySite;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxType;
import dev.warpsweep.trace.Generic;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Space;
import dev.warpsweep.trace.Texture;
import java.util.Arrays;
import java.util.Collections;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads warps' logs, which are 32-bit words. A record starts with a tag, {@code probe << 4 | 4 if
 * it has values | form}, and a mask of lanes. If it has values, the first lane's follows, low word
 * first, and then the others' distances from it:
 *
 * <ul>
 *   <li>form 1: one stride from lane to lane;
 *   <li>form 2: a word for each lane in the mask;
 *   <li>form 3: all their low words, then all their high words.
 * </ul>
 */
final class LogDecoder {
  static final int PROBE_SHIFT = 4;
  static final int HAS_VALUE = 4;

  private static final int FORM = 3;
  private static final int STRIDED = 1;
  private static final int NARROW = 2;
  private static final int LANES = LanePattern.LANES;

  private final LaunchContext launch;
  private final Probe[] probes;

  // By probe.
  private final int[] blocks;
  private final @Nullable MemorySite[] sites;

  private final LanePattern[] stridedPatterns;
  private final int[] strides;
  private final @Nullable Fetch[] fetches;

  private final long[] values = new long[LANES];
  private final long[][] earlier = new long[2][LANES];

  /** How a site reads the image that it last used. */
  private record Fetch(long handle, long origin, long[] axes) {}

  LogDecoder(LaunchContext launch) {
    this.launch = launch;
    Kernel kernel = launch.kernel();
    probes = launch.probes().toArray(Probe[]::new);

    blocks = new int[probes.length];
    sites = new MemorySite[probes.length];

    for (int id = 0; id < probes.length; id++) {
      BasicBlock entered =
          probes[id] instanceof Probe.Enter enter ? kernel.blockAt(enter.first().line()) : null;
      blocks[id] = entered == null ? -1 : entered.index();
      sites[id] = launch.siteOf(probes[id]);
    }
    stridedPatterns =
        Collections.nCopies(probes.length, LanePattern.EMPTY).toArray(LanePattern[]::new);
    strides = new int[probes.length];

    fetches = new Fetch[probes.length];
  }

  /** Reads the log of one warp, which is the words from {@code start} up to {@code end}. */
  void decode(int[] words, int start, int end, WarpLog log) {
    int at = start;
    while (at < end) {
      int id = words[at] >>> PROBE_SHIFT;
      int form = words[at] & FORM;
      int mask = words[at + 1];
      MemorySite site = sites[id];
      if (form == 0) {
        log.enter(blocks[id], mask);
        at += 2;
      } else if (form == STRIDED && site != null && site.space() != Space.TEXTURE) {
        log.access(
            site.index(), strided(id, mask, words[at + 4]), firstValue(words, at) - windowOf(site));
        at += 5;
      } else {
        at = readValues(words, at, site == null ? 0 : windowOf(site));
        take(id, mask, log);
      }
    }
  }

  private static long windowOf(MemorySite site) {
    Space space = site.space();
    if (space == Space.SHARED) {
      return Generic.SHARED_WINDOW;
    }
    return space == Space.LOCAL
        ? Generic.LOCAL_WINDOW
        : space == Space.CONSTANT ? Generic.CONSTANT_WINDOW : 0;
  }

  private static long firstValue(int[] words, int record) {
    return (long) words[record + 3] << 32 | (words[record + 2] & 0xffffffffL);
  }

  private LanePattern strided(int id, int mask, int stride) {
    if (stridedPatterns[id].mask() != mask || strides[id] != stride) {
      Arrays.setAll(values, lane -> (long) lane * stride);
      stridedPatterns[id] = LanePattern.of(mask, values);
      strides[id] = stride;
    }
    return stridedPatterns[id];
  }

  /** Fills {@link #values}, less {@code window}, and returns where the next record starts. */
  private int readValues(int[] words, int record, long window) {
    int form = words[record] & FORM;
    int mask = words[record + 1];
    int lanes = Integer.bitCount(mask);
    long first = firstValue(words, record) - window;
    int firstLane = Integer.numberOfTrailingZeros(mask);
    int at = record + 4;
    if (form == NARROW && mask == -1) {
      for (int lane = 0; lane < LANES; lane++) {
        values[lane] = first + words[at + lane];
      }
      return at + LANES;
    }
    for (int rank = 0, waiting = mask; waiting != 0; rank++, waiting &= waiting - 1) {
      int lane = Integer.numberOfTrailingZeros(waiting);
      values[lane] =
          first
              + switch (form) {
                case STRIDED -> (long) (lane - firstLane) * words[at];
                case NARROW -> words[at + rank];
                default -> (long) words[at + lanes + rank] << 32 | (words[at + rank] & 0xffffffffL);
              };
    }
    return at + (form == STRIDED ? 1 : form == NARROW ? lanes : 2 * lanes);
  }

  private void take(int id, int mask, WarpLog log) {
    MemorySite site = sites[id];
    if (site != null) {
      if (site.space() == Space.TEXTURE) {
        toTexels(id, site, mask);
      }
      log.access(site.index(), mask, values);
    } else if (probes[id] instanceof Probe.Value value) {
      for (int left = mask; left != 0; left &= left - 1) {
        int lane = Integer.numberOfTrailingZeros(left);
        earlier[value.slot()][lane] = values[lane];
      }
    }
  }

  private void toTexels(int id, MemorySite site, int mask) {
    Fetch fetch = fetches[id];
    for (int waiting = mask; waiting != 0; waiting &= waiting - 1) {
      int lane = Integer.numberOfTrailingZeros(waiting);
      if (fetch == null || fetch.handle != earlier[0][lane]) {
        fetch = fetchOf(site, lane);
        fetches[id] = fetch;
      }
      long xy = earlier[1][lane];
      values[lane] =
          fetch.origin
              + Texels.packed(fetch.axes[0], (int) xy)
              + Texels.packed(fetch.axes[1], (int) (xy >> Integer.SIZE))
              + Texels.packed(fetch.axes[2], (int) values[lane]);
    }
  }

  private Fetch fetchOf(MemorySite site, int lane) {
    for (DeviceBuffer buffer : launch.buffers()) {
      DeviceImage image = buffer.image();
      Texture texture = buffer.buffer().texture();
      if (image != null && texture != null && buffer.address() == earlier[0][lane]) {
        long[] axes = new long[3];
        Arrays.setAll(axes, axis -> Texels.axis(image.image(), texture, addressing(site), axis));
        return new Fetch(buffer.address(), texture.pack(buffer.index(), 0, 0, 0), axes);
      }
    }
    throw new NotLowerable("it uses a texture or surface object that the trace does not know");
  }

  private static Texels.Addressing addressing(MemorySite site) {
    PtxInstruction at = site.instruction();
    int dimensions =
        IntStream.rangeClosed(1, 3)
            .filter(count -> at.has(count + "d"))
            .findAny()
            .orElseThrow(() -> new NotLowerable("it has a layered, cube or multi-sample image"));
    boolean floats = !site.isSurface() && at.type(1) == PtxType.F32;
    return new Texels.Addressing(
        dimensions, floats, at.is("tld4"), site.isSurface(), at.has("clamp"), at.has("b"));
  }
}
