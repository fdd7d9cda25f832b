package dev.warpsweep.trace;

import java.util.List;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the executions of one bulk or tensor copy from its requests. Its sites are, in order:
 *
 * <ol>
 *   <li>a {@linkplain Site#bulk global site} with the first byte's address, or the tensor's base. A
 *       copy between shared memories has none;
 *   <li>operands for the {@linkplain SharedAddress shared address}, the barrier's address and the
 *       multicast mask, which are 0 or empty where the instruction has none;
 *   <li>for {@code UBLK*}, the bytes. For {@code UTMA*}, the map's {@linkplain TensorMap#words
 *       words}, one for each lane; then an operand for each coordinate, innermost first; and for
 *       im2col one more, whose lane i holds offset i.
 * </ol>
 */
public final class BulkCopy {
  /** Every copy is aligned to this. */
  static final int LANE_BYTES = 16;

  /** TMA asks L2 for at most a line at a time. */
  private static final int LINE_BYTES = 128;

  /** The parts of a line, from one lane up. */
  private static final List<LanePattern> ROWS =
      IntStream.rangeClosed(1, LINE_BYTES / LANE_BYTES)
          .mapToObj(
              lanes ->
                  new LanePattern(
                      (1 << lanes) - 1,
                      LongStream.range(0, lanes).map(lane -> lane * LANE_BYTES).toArray()))
          .toList();

  private static final int SHARED = 0;
  private static final int BARRIER = 1;
  private static final int MULTICAST = 2;
  private static final int SHAPE = 3;

  /** Takes the rows of a copy. */
  @FunctionalInterface
  public interface RowSink {
    /** A row that is out of bounds reads as zeros and is not written. */
    void row(long address, int bytes, boolean inBounds);
  }

  private record Decoded(LanePattern pattern, long firstWord, TensorMap map) {}

  private final int firstSite;
  private final int firstOperand;
  private final int operands;
  private final boolean isTensor;

  /**
   * The map that was read last. Threads may race for it, as it is immutable and only a shortcut.
   */
  private @Nullable Decoded last;

  public BulkCopy(Instruction instruction, int firstSite) {
    this.firstSite = firstSite;
    firstOperand = firstSite + instruction.memorySites().size();
    operands = instruction.sites().size() - instruction.memorySites().size();
    isTensor = operands > SHAPE + 1;
    if (operands <= SHAPE) {
      throw new IllegalArgumentException(instruction.opcode() + " without its operands");
    }
  }

  /** False where its guard is. Nothing else may then be asked. */
  public boolean runs(SiteRequests requests) {
    return requests.pattern(firstOperand + SHAPE).mask() != 0;
  }

  public long sharedAddress(SiteRequests requests) {
    return operand(requests, SHARED);
  }

  public long barrierAddress(SiteRequests requests) {
    return operand(requests, BARRIER);
  }

  /** A bit for each rank in the cluster that receives the data; 0 for no multicast. */
  public int multicastMask(SiteRequests requests) {
    return (int) operand(requests, MULTICAST);
  }

  /** How many bytes a miss in L2 fetches, if the map says so; else 0. */
  public int l2PromotionBytes(SiteRequests requests) {
    return isTensor ? map(requests).l2PromotionBytes() : 0;
  }

  /** Whether it runs with a promotion to whole lines that its rows are no multiple of. */
  public boolean promotesBeyondRows(SiteRequests requests) {
    int bytes = runs(requests) ? l2PromotionBytes(requests) : 0;
    return bytes >= LINE_BYTES
        && (map(requests).box().get(0) * map(requests).elementBytes()) % bytes != 0;
  }

  /** The length of a copy that has no tensor map. */
  public long linearBytes(SiteRequests requests) {
    return operand(requests, SHAPE);
  }

  /** Gives the global rows of the execution; none if it does not run. */
  public void rows(SiteRequests requests, RowSink sink) {
    if (!runs(requests)) {
      return;
    }
    if (!isTensor) {
      sink.row(requests.base(firstSite), (int) linearBytes(requests), true);
      return;
    }
    TensorMap map = map(requests);
    int[] start = new int[map.rank()];
    for (int axis = 0; axis < start.length; axis++) {
      start[axis] = (int) operand(requests, SHAPE + 1 + axis);
    }
    int[] offsets = new int[map.lowerCorner().size()];
    int site = firstOperand + SHAPE + 1 + start.length;
    for (int axis = 0; axis < offsets.length; axis++) {
      offsets[axis] = (int) (requests.base(site) + requests.pattern(site).offsetOfRank(axis));
    }
    map.rows(start, offsets, sink);
  }

  /**
   * Gives the bytes in bounds as if a plain request moved each line, with {@link #LANE_BYTES} for
   * each lane.
   */
  public void requests(SiteRequests requests, ObjLongConsumer<LanePattern> sink) {
    rows(requests, (address, bytes, inBounds) -> asRequests(address, inBounds ? bytes : 0, sink));
  }

  /** The same for one row. */
  public static void asRequests(long address, long bytes, ObjLongConsumer<LanePattern> sink) {
    for (long from = address, to; from < address + bytes; from = to) {
      to = Math.min(address + bytes, (from | (LINE_BYTES - 1)) + 1);
      sink.accept(ROWS.get((int) (to - from - 1) / LANE_BYTES), from);
    }
  }

  /**
   * The sites that decide its global addresses: the global one, the length or map, and the rest.
   */
  List<Integer> addressSites() {
    return IntStream.concat(
            IntStream.of(firstSite), IntStream.range(firstOperand + SHAPE, firstOperand + operands))
        .boxed()
        .toList();
  }

  boolean isTensor() {
    return isTensor;
  }

  TensorMap map(SiteRequests requests) {
    LanePattern pattern = requests.pattern(firstOperand + SHAPE);
    long firstWord = requests.base(firstOperand + SHAPE);
    long base = requests.base(firstSite);
    Decoded known = last;
    if (known == null
        || known.firstWord != firstWord
        || known.map.base() != base
        || !known.pattern.equals(pattern)) {
      long[] words = new long[LanePattern.LANES];
      pattern.addresses(firstWord, words);
      known = new Decoded(pattern, firstWord, TensorMap.of(base, words));
      if (operands != SHAPE + 1 + known.map.rank() + (known.map.isIm2col() ? 1 : 0)) {
        throw new IllegalArgumentException("a tensor copy whose coordinates do not fit its map");
      }
      last = known;
    }
    return known.map;
  }

  private long operand(SiteRequests requests, int index) {
    return requests.pattern(firstOperand + index).mask() == 0
        ? 0
        : requests.base(firstOperand + index);
  }
}
