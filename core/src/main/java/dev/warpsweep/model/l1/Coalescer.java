package dev.warpsweep.model.l1;

import dev.warpsweep.model.common.Sectors;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Texture;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Works out what requests touch. The answer depends only on the lane pattern, the kind of access
 * and the base's place within a line, so it is remembered: most requests cost one look-up.
 */
public final class Coalescer {

  public static final int LINE_SHIFT = 7;
  private static final int LINE_MASK = (1 << LINE_SHIFT) - 1;
  private static final int REMEMBERED = 1 << 10;
  private static final int TAG_BANKS = 4;
  private static final int QUAD_LANES = 4;

  private enum Kind {
    GLOBAL,
    ATOMIC,
    LOCAL,
    DIRECT_COPY,
    SHARED_LOAD,
    SHARED_PLAIN,
    SHARED_ATOMIC,
    CONSTANT,
    TEXTURE
  }

  private final int segmentShift;
  private final CoalescedAccess[] memory =
      Stream.generate(CoalescedAccess::new).limit(REMEMBERED).toArray(CoalescedAccess[]::new);
  private final Banks banks = new Banks();
  private final SmallMap entryOf = new SmallMap();
  private final SmallMap seen = new SmallMap();
  private final long[] lanes = new long[LanePattern.LANES];
  private final int[] counts = new int[LanePattern.LANES];
  private boolean known;

  public Coalescer(int segmentBytes) {
    segmentShift = Integer.numberOfTrailingZeros(segmentBytes);
  }

  /** Entries count from the segment at {@code base} rounded down to a 128-byte line. */
  public CoalescedAccess global(LanePattern pattern, long base, int widthBytes) {
    int inLine = (int) base & LINE_MASK;
    CoalescedAccess print = recall(pattern, Kind.GLOBAL, widthBytes, inLine);
    if (!known) {
      spread(pattern, inLine);
      coalesce(print, pattern.mask(), widthBytes);
    }
    return print;
  }

  /**
   * One word of a local access. Words are interleaved across lanes, so that equal offsets lie in
   * one line. Entries count from the line of the base's word.
   */
  public CoalescedAccess local(LanePattern pattern, long base, int widthBytes) {
    int inWord = (int) base & 3;
    CoalescedAccess print = recall(pattern, Kind.LOCAL, widthBytes, inWord);
    if (!known) {
      spread(pattern, inWord);
      for (int lane = 0; lane < LanePattern.LANES; lane++) {
        lanes[lane] = (lanes[lane] >> 2 << LINE_SHIFT) + 4L * lane + (lanes[lane] & 3);
      }
      coalesce(print, pattern.mask(), Math.min(4, widthBytes));
    }
    return print;
  }

  /** Lanes on one address go in separate rounds, each with requests of its own. */
  public CoalescedAccess atomic(LanePattern pattern, long base, int widthBytes) {
    int inLine = (int) base & LINE_MASK;
    CoalescedAccess print = recall(pattern, Kind.ATOMIC, widthBytes, inLine);
    if (!known) {
      spread(pattern, inLine);
      begin(print);
      seen.clear();
      for (int waiting = pattern.mask(); waiting != 0; waiting &= waiting - 1) {
        int lane = Integer.numberOfTrailingZeros(waiting);
        int first = seen.putIfAbsent(lanes[lane], lane);
        counts[lane] = 0;
        add(print, lanes[lane], widthBytes, first < 0 ? 0 : ++counts[first]);
      }
      end(print, pattern.activeLanes() * widthBytes);
      print.wavefronts = print.segments;
      print.slots = print.segments;
    }
    return print;
  }

  /**
   * A {@code cp.async} that skips L1: L2 writes whole sectors straight into one row of shared
   * memory. So a line is split where it crosses a row there, and its 16-byte halves travel apart
   * where the two sides disagree on which half of a sector they are.
   */
  public CoalescedAccess directCopy(LanePattern from, long fromBase, LanePattern to, long toBase) {
    int fromInLine = (int) fromBase & LINE_MASK;
    int toInLine = (int) toBase & LINE_MASK;
    CoalescedAccess print = recall(from, Kind.DIRECT_COPY, 16, toInLine << LINE_SHIFT | fromInLine);
    if (!known || !Objects.equals(to, print.otherPattern)) {
      print.otherPattern = to;
      spread(from, fromInLine);
      begin(print);
      seen.clear();
      int sectors = 0;
      for (int waiting = from.mask() & to.mask(); waiting != 0; waiting &= waiting - 1) {
        int lane = Integer.numberOfTrailingZeros(waiting);
        long target = toInLine + to.offsetOfLane(lane);
        int row = (int) (target >> LINE_SHIFT) & 0x7ff;
        int half = (int) ((target ^ lanes[lane]) & target & 16) >> 4;
        add(print, lanes[lane], 16, 2 * row + half);
        sectors += seen.putIfAbsent(lanes[lane] >> Sectors.SHIFT << 11 | row, 0) < 0 ? 1 : 0;
      }
      end(print, 16 * from.activeLanes());
      print.sectors = sectors;
      print.wavefronts = print.segments;
      print.idealWavefronts = Banks.groups(to.mask(), Banks.lanesPerPass(16));
      print.slots = print.segments;
    }
    return print;
  }

  /**
   * Shared memory. Moving all lanes by a whole word only renames the banks.
   *
   * @param mergesLanes for an atomic, whether lanes on one word count as one
   */
  public CoalescedAccess shared(LanePattern pattern, long base, Site site, boolean mergesLanes) {
    int widthBytes = site.widthBytes();
    Kind kind =
        site.access() == Access.LOAD
            ? Kind.SHARED_LOAD
            : site.access() == Access.ATOMIC && !mergesLanes
                ? Kind.SHARED_ATOMIC
                : Kind.SHARED_PLAIN;
    CoalescedAccess print = recall(pattern, kind, widthBytes, (int) base & 3);
    if (!known) {
      spread(pattern, base & 3);
      int groupLanes = Banks.lanesPerPass(widthBytes);
      if (kind == Kind.SHARED_LOAD && widthBytes > 4 && Banks.lanesPairUp(lanes, pattern.mask())) {
        groupLanes *= 2;
      }
      print.wavefronts =
          banks.wavefronts(
              lanes, pattern.mask(), widthBytes, groupLanes, kind != Kind.SHARED_ATOMIC);
      print.idealWavefronts = Banks.groups(pattern.mask(), groupLanes);
    }
    return print;
  }

  /** Entries are the distinct addresses, as offsets from the base. */
  public CoalescedAccess constant(LanePattern pattern) {
    CoalescedAccess print = recall(pattern, Kind.CONSTANT, 0, 0);
    if (!known) {
      begin(print);
      for (int rank = 0; rank < pattern.activeLanes(); rank++) {
        if (entryOf.putIfAbsent(pattern.offsetOfRank(rank), 0) < 0) {
          grow(print);
          print.entries[print.segments++] = pattern.offsetOfRank(rank);
        }
      }
    }
    return print;
  }

  /**
   * Sectors are counted for each quad of lanes. A quad takes a slot, active or not, or more if it
   * needs over two lines or two sectors of one bank. Entries count from the line of the base's
   * texel.
   */
  public CoalescedAccess texture(LanePattern pattern, long base, TextureLayout layout) {
    long origin = layout.offsetOf(base, 0) & ~LINE_MASK;
    long image = Texture.bufferOf(base) * 8L + Texture.centredAxes(base);
    long place = image << LINE_SHIFT | (layout.offsetOf(base, 0) & LINE_MASK);
    CoalescedAccess print = recall(pattern, Kind.TEXTURE, 0, place);
    if (!known) {
      begin(print);
      int sectors = 0;
      int slots = 0;
      for (int quad = 0; quad < LanePattern.LANES; quad += QUAD_LANES) {
        seen.clear();
        Arrays.fill(counts, 0, TAG_BANKS, 0);
        int lines = 0;
        int passes = layout.rounds();
        for (int waiting = pattern.mask() & 15 << quad; waiting != 0; waiting &= waiting - 1) {
          long texel = base + pattern.offsetOfLane(Integer.numberOfTrailingZeros(waiting));
          for (int corner = 0; corner < layout.corners(); corner++) {
            if ((corner & Texture.centredAxes(texel)) != 0) {
              continue;
            }
            long address = layout.offsetOf(texel, corner) - origin;
            add(print, address, layout.texelBytes(), 0);
            if (seen.putIfAbsent(address >> Sectors.SHIFT << 1, 0) < 0) {
              sectors++;
              lines += seen.putIfAbsent(address >> LINE_SHIFT << 1 | 1, 0) < 0 ? 1 : 0;
              passes = Math.max(passes, ++counts[layout.bankOf(texel, corner, address)]);
            }
          }
        }
        slots += Math.max(passes, (lines + 1) / 2);
      }
      end(print, 0);
      print.sectors = sectors;
      print.slots = slots;
      print.requests = Banks.groups(pattern.mask(), QUAD_LANES);
    }
    return print;
  }

  private CoalescedAccess recall(LanePattern pattern, Kind kind, int widthBytes, long place) {
    long key = place << 12 | widthBytes << 4 | kind.ordinal();
    CoalescedAccess print =
        memory[(int) (((key + pattern.hashCode()) * 0x9e3779b97f4a7c15L) >>> 40) & REMEMBERED - 1];
    known = print.key == key && Objects.equals(pattern, print.pattern);
    if (!known) {
      print.pattern = pattern;
      print.key = key;
    }
    return print;
  }

  private void spread(LanePattern pattern, long base) {
    for (int rank = 0, waiting = pattern.mask(); waiting != 0; waiting &= waiting - 1) {
      lanes[Integer.numberOfTrailingZeros(waiting)] = base + pattern.offsetOfRank(rank++);
    }
  }

  private void coalesce(CoalescedAccess print, int mask, int widthBytes) {
    begin(print);
    for (int waiting = mask; waiting != 0; waiting &= waiting - 1) {
      add(print, lanes[Integer.numberOfTrailingZeros(waiting)], widthBytes, 0);
    }
    end(print, Integer.MAX_VALUE);
    print.wavefronts =
        banks.wavefronts(lanes, mask, widthBytes, Banks.lanesPerPass(widthBytes), true);
    print.slots = Math.max(print.wavefronts, tagPasses(print));
  }

  /** Four tags resolve at once, if their lines fall in different tag banks. */
  private int tagPasses(CoalescedAccess print) {
    Arrays.fill(counts, 0, TAG_BANKS, 0);
    int deepest = 0;
    for (int index = 0; index < print.segments; index++) {
      long line = print.entries[index] >> 8;
      int bank =
          (Long.bitCount(line & 0x5555555555555555L) & 1)
              | (Long.bitCount(line & 0xaaaaaaaaaaaaaaaaL) & 1) << 1;
      deepest = Math.max(deepest, ++counts[bank]);
    }
    return deepest;
  }

  private void begin(CoalescedAccess print) {
    print.segments = 0;
    entryOf.clear();
  }

  /** Adds bytes to their segment's entry. Different parts of one segment are kept apart. */
  private void add(CoalescedAccess print, long address, int widthBytes, int part) {
    long segment = address >> segmentShift;
    int index = entryOf.putIfAbsent(segment << 12 | part, print.segments);
    if (index < 0) {
      grow(print);
      index = print.segments++;
      print.entries[index] = segment << 8;
      print.bytes[2 * index] = 0;
      print.bytes[2 * index + 1] = 0;
    }
    int offset = (int) address & (1 << segmentShift) - 1;
    print.bytes[2 * index + (offset >> 6)] |= ((1L << widthBytes) - 1) << offset;
  }

  private static void grow(CoalescedAccess print) {
    if (print.segments == print.entries.length) {
      print.entries = Arrays.copyOf(print.entries, 2 * print.segments);
      print.bytes = Arrays.copyOf(print.bytes, 4 * print.segments);
    }
  }

  private static void end(CoalescedAccess print, int mostBytes) {
    int sectors = 0;
    int bytes = 0;
    for (int index = 0; index < print.segments; index++) {
      long low = print.bytes[2 * index];
      long high = print.bytes[2 * index + 1];
      int touched = Sectors.touched(low, high);
      print.entries[index] |= Sectors.whole(low, high) << 4 | touched;
      sectors += Integer.bitCount(touched);
      bytes += Long.bitCount(low) + Long.bitCount(high);
    }
    print.sectors = sectors;
    print.tags = print.segments;
    print.idealSectors = (Math.min(bytes, mostBytes) + 31) >> Sectors.SHIFT;
  }
}
