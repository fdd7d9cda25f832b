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
 *
 * <p>What a method returns is a slot of that memo, and holds only until the next call. Each thread
 * has a coalescer of its own.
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
  private final CoalescedAccess[] memo =
      Stream.generate(CoalescedAccess::new).limit(REMEMBERED).toArray(CoalescedAccess[]::new);
  private final Banks banks = new Banks();
  private final SmallMap entryOf = new SmallMap();
  private final SmallMap seen = new SmallMap();
  private final long[] lanes = new long[LanePattern.LANES];
  private final int[] counts = new int[LanePattern.LANES];

  public Coalescer(int segmentBytes) {
    segmentShift = Integer.numberOfTrailingZeros(segmentBytes);
  }

  /** Entries count from the segment at {@code base} rounded down to a 128-byte line. */
  public CoalescedAccess global(LanePattern pattern, long base, int widthBytes) {
    int inLine = (int) base & LINE_MASK;
    long key = keyOf(Kind.GLOBAL, widthBytes, inLine);
    CoalescedAccess access = memoFor(pattern, key);
    if (access.claim(pattern, key)) {
      spread(pattern, inLine);
      coalesce(access, pattern.mask(), widthBytes);
    }
    return access;
  }

  /**
   * One word of a local access. Words are interleaved across lanes, so that equal offsets lie in
   * one line. Entries count from the line of the base's word.
   */
  public CoalescedAccess local(LanePattern pattern, long base, int widthBytes) {
    int inWord = (int) base & 3;
    long key = keyOf(Kind.LOCAL, widthBytes, inWord);
    CoalescedAccess access = memoFor(pattern, key);
    if (access.claim(pattern, key)) {
      spread(pattern, inWord);
      for (int lane = 0; lane < LanePattern.LANES; lane++) {
        lanes[lane] = ((lanes[lane] >> 2) << LINE_SHIFT) + 4L * lane + (lanes[lane] & 3);
      }
      coalesce(access, pattern.mask(), Math.min(4, widthBytes));
    }
    return access;
  }

  /** Lanes on one address go in separate rounds, each with requests of its own. */
  public CoalescedAccess atomic(LanePattern pattern, long base, int widthBytes) {
    int inLine = (int) base & LINE_MASK;
    long key = keyOf(Kind.ATOMIC, widthBytes, inLine);
    CoalescedAccess access = memoFor(pattern, key);
    if (access.claim(pattern, key)) {
      spread(pattern, inLine);
      begin(access);
      seen.clear();
      for (int waiting = pattern.mask(); waiting != 0; waiting &= waiting - 1) {
        int lane = Integer.numberOfTrailingZeros(waiting);
        int first = seen.putIfAbsent(lanes[lane], lane);
        counts[lane] = 0;
        add(access, lanes[lane], widthBytes, first < 0 ? 0 : ++counts[first]);
      }
      access.countSectors(pattern.activeLanes() * widthBytes);
      access.wavefronts = access.segments;
      access.slots = access.segments;
    }
    return access;
  }

  /**
   * A {@code cp.async} that skips L1: L2 writes whole sectors straight into one row of shared
   * memory. So a line is split where it crosses a row there, and its 16-byte halves travel apart
   * where they land in different sectors. A swizzle that swaps them keeps them together. Lanes that
   * read nothing write zeros.
   */
  public CoalescedAccess directCopy(LanePattern from, long fromBase, LanePattern to, long toBase) {
    int fromInLine = (int) fromBase & LINE_MASK;
    int toInLine = (int) toBase & LINE_MASK;
    long key = keyOf(Kind.DIRECT_COPY, 16, (toInLine << LINE_SHIFT) | fromInLine);
    CoalescedAccess access = memoFor(from, key);
    if (access.claim(from, key) || !Objects.equals(to, access.targetPattern)) {
      access.targetPattern = to;
      spread(from, fromInLine);
      begin(access);
      seen.clear();
      int sectors = 0;
      for (int waiting = from.mask() & to.mask(); waiting != 0; waiting &= waiting - 1) {
        int lane = Integer.numberOfTrailingZeros(waiting);
        long target = toInLine + to.offsetOfLane(lane);
        int row = (int) (target >> LINE_SHIFT) & 0x7ff;
        int other = lane ^ 1;
        boolean swaps =
            (((from.mask() & to.mask()) >>> other) & 1) != 0
                && lanes[other] == (lanes[lane] ^ 16)
                && toInLine + to.offsetOfLane(other) == (target ^ 16);
        int half = swaps ? 0 : (int) ((target ^ lanes[lane]) & target & 16) >> 4;
        add(access, lanes[lane], 16, 2 * row + half);
        sectors += seen.putIfAbsent(((lanes[lane] >> Sectors.SHIFT) << 11) | row, 0) < 0 ? 1 : 0;
      }
      access.countSectors(16 * from.activeLanes());
      access.sectors = sectors;
      access.idealWavefronts = Banks.groups(to.mask(), Banks.lanesPerPass(16));
      access.wavefronts =
          Math.max(access.segments, from.mask() == to.mask() ? 0 : access.idealWavefronts);
      access.slots = access.wavefronts;
    }
    return access;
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
    long key = keyOf(kind, widthBytes, (int) base & 3);
    CoalescedAccess access = memoFor(pattern, key);
    if (access.claim(pattern, key)) {
      spread(pattern, base & 3);
      int groupLanes = Banks.lanesPerPass(widthBytes);
      if (kind == Kind.SHARED_LOAD && widthBytes > 4 && Banks.lanesPairUp(lanes, pattern.mask())) {
        groupLanes *= 2;
      }
      access.wavefronts =
          banks.wavefronts(
              lanes, pattern.mask(), widthBytes, groupLanes, kind != Kind.SHARED_ATOMIC);
      access.idealWavefronts = Banks.groups(pattern.mask(), groupLanes);
    }
    return access;
  }

  /** Entries are the distinct addresses, as offsets from the base. */
  public CoalescedAccess constant(LanePattern pattern) {
    long key = keyOf(Kind.CONSTANT, 0, 0);
    CoalescedAccess access = memoFor(pattern, key);
    if (access.claim(pattern, key)) {
      begin(access);
      for (int rank = 0; rank < pattern.activeLanes(); rank++) {
        if (entryOf.putIfAbsent(pattern.offsetOfRank(rank), 0) < 0) {
          access.addSegment(pattern.offsetOfRank(rank));
        }
      }
    }
    return access;
  }

  /**
   * Sectors are counted for each quad of lanes. A quad takes a slot, active or not, or more if it
   * needs over two lines or two sectors of one bank. Entries count from the line of the base's
   * texel.
   */
  public CoalescedAccess texture(LanePattern pattern, long base, TextureLayout layout) {
    long origin = layout.offsetOf(base, 0) & ~LINE_MASK;
    long image = Texture.bufferOf(base) * 8L + Texture.centredAxes(base);
    long place = (image << LINE_SHIFT) | (layout.offsetOf(base, 0) & LINE_MASK);
    long key = keyOf(Kind.TEXTURE, 0, place);
    CoalescedAccess access = memoFor(pattern, key);
    if (access.claim(pattern, key)) {
      begin(access);
      int sectors = 0;
      int slots = 0;
      for (int quad = 0; quad < LanePattern.LANES; quad += QUAD_LANES) {
        seen.clear();
        Arrays.fill(counts, 0, TAG_BANKS, 0);
        int lines = 0;
        int passes = layout.rounds();
        for (int waiting = pattern.mask() & (15 << quad); waiting != 0; waiting &= waiting - 1) {
          long texel = base + pattern.offsetOfLane(Integer.numberOfTrailingZeros(waiting));
          for (int corner = 0; corner < layout.corners(); corner++) {
            if ((corner & Texture.centredAxes(texel)) != 0) {
              continue;
            }
            long address = layout.offsetOf(texel, corner) - origin;
            add(access, address, layout.texelBytes(), 0);
            if (seen.putIfAbsent((address >> Sectors.SHIFT) << 1, 0) < 0) {
              sectors++;
              lines += seen.putIfAbsent(((address >> LINE_SHIFT) << 1) | 1, 0) < 0 ? 1 : 0;
              passes = Math.max(passes, ++counts[layout.bankOf(texel, corner, address)]);
            }
          }
        }
        slots += Math.max(passes, (lines + 1) / 2);
      }
      access.countSectors(0);
      access.sectors = sectors;
      access.slots = slots;
      access.requests = Banks.groups(pattern.mask(), QUAD_LANES);
    }
    return access;
  }

  /** {@code place} is whatever of the base the answer depends on. */
  private static long keyOf(Kind kind, int widthBytes, long place) {
    return (place << 12) | (widthBytes << 4) | kind.ordinal();
  }

  private CoalescedAccess memoFor(LanePattern pattern, long key) {
    return memo[
        (int) (((key + pattern.hashCode()) * 0x9e3779b97f4a7c15L) >>> 40) & (REMEMBERED - 1)];
  }

  /** Puts the address of each active lane in {@link #lanes}. */
  private void spread(LanePattern pattern, long base) {
    for (int rank = 0, waiting = pattern.mask(); waiting != 0; waiting &= waiting - 1) {
      lanes[Integer.numberOfTrailingZeros(waiting)] = base + pattern.offsetOfRank(rank++);
    }
  }

  private void coalesce(CoalescedAccess access, int mask, int widthBytes) {
    begin(access);
    for (int waiting = mask; waiting != 0; waiting &= waiting - 1) {
      add(access, lanes[Integer.numberOfTrailingZeros(waiting)], widthBytes, 0);
    }
    access.countSectors(Integer.MAX_VALUE);
    access.wavefronts =
        banks.wavefronts(lanes, mask, widthBytes, Banks.lanesPerPass(widthBytes), true);
    access.slots = Math.max(access.wavefronts, tagPasses(access));
  }

  /** Four tags resolve at once, if their lines fall in different tag banks. */
  private int tagPasses(CoalescedAccess access) {
    Arrays.fill(counts, 0, TAG_BANKS, 0);
    int deepest = 0;
    for (int index = 0; index < access.segments; index++) {
      long line = access.segmentOffset(index);
      int bank =
          (Long.bitCount(line & 0x5555555555555555L) & 1)
              | ((Long.bitCount(line & 0xaaaaaaaaaaaaaaaaL) & 1) << 1);
      deepest = Math.max(deepest, ++counts[bank]);
    }
    return deepest;
  }

  private void begin(CoalescedAccess access) {
    access.segments = 0;
    entryOf.clear();
  }

  /** Adds bytes to their segment's entry. Different parts of one segment are kept apart. */
  private void add(CoalescedAccess access, long address, int widthBytes, int part) {
    long segment = address >> segmentShift;
    int index = entryOf.putIfAbsent((segment << 12) | part, access.segments);
    if (index < 0) {
      index = access.addSegment(segment);
    }
    access.addBytes(index, (int) address & ((1 << segmentShift) - 1), widthBytes);
  }
}
