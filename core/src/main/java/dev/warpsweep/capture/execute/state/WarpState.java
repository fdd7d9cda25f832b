package dev.warpsweep.capture.execute.state;

import com.carrotsearch.hppc.LongIntHashMap;
import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.affine.Strides;
import dev.warpsweep.capture.execute.memory.AddressRange;
import dev.warpsweep.capture.execute.memory.GlobalBuffer;
import dev.warpsweep.capture.execute.memory.LocalMemory;
import dev.warpsweep.capture.execute.memory.OwnStores;
import dev.warpsweep.trace.Generic;
import dev.warpsweep.trace.Space;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The registers of a warp, and what else its instructions read and write.
 *
 * <p>Registers of every kind are numbered together as variables. A register is a row with a word
 * for each lane, and a predicate is a mask. A <i>literal</i> is twice a predicate's number, plus
 * one if it is negated.
 */
public final class WarpState extends WarpLanes {
  /** The literals of PT and !PT. */
  public static final int TRUE = 0;

  public static final int FALSE = 1;
  public static final int NO_BARRIER = -1;

  public final BlockState block;
  public final LaunchState launch;

  public final int[] masks;
  public final LocalMemory stack;
  public final Strides strides;
  public final WarpOutput output = new WarpOutput();

  /** Free for any one operation to use. */
  public final int[] scratch = new int[Lanes.COUNT];

  /** The generic addresses of the latest request, by lane. */
  public final long[] addresses = new long[Lanes.COUNT];

  public long instructions;

  // What its clock showed at the last read, and its instructions then.
  public long clock;
  public long clockReadAt;

  public long barriersPassed;
  long barriersPassedByAll;
  int awaitedBarrier = NO_BARRIER;

  /** The threads that took part in the last reducing barrier, and those whose predicate held. */
  public int barrierVotes;

  public int barrierTrueVotes;

  /** Whether other blocks have had their turn since the warp came to the request that is next. */
  public boolean hasYielded;

  /** The high word of the token that each lane's latest arrival at an mbarrier gave. */
  public final int[] tokens = new int[Lanes.COUNT];

  /** Where it last looked for a change, and what it found. */
  public long polledAddress;

  public long polledValue;

  public long clusterArrivals;
  public final OwnStores ownStores = new OwnStores();

  /** The tensor copies that it has executed, by their index in the listing. */
  public final BitSet hasReadMapAt = new BitSet();

  /** For each variable, whether its value is only guessed to be the same throughout the box. */
  public final boolean[] guessed;

  /** For each variable, the lanes in which it depends on a value that was left out. */
  public final int[] unknownLanes;

  /** Whether it has skipped a wait since all warps that it may talk to last met. */
  boolean hasSkippedWait;

  private @Nullable GlobalBuffer lastBuffer;

  public WarpState(BlockState block, int[][] rows, LocalMemory stack) {
    super(rows);
    this.block = block;
    this.stack = stack;
    launch = block.launch;
    masks = new int[rows.length];
    guessed = new boolean[rows.length];
    unknownLanes = new int[rows.length];
    masks[TRUE] = Lanes.ALL;
    strides = new Strides(launch.box, launch.siteStrides, rows.length);
  }

  public void start(int lanes) {
    alive = lanes;
    active = lanes;
    instructions = 0;
    clock = 0;
    clockReadAt = 0;
    barriersPassed = 0;
    barriersPassedByAll = 0;
    awaitedBarrier = NO_BARRIER;
    splitLanes = 0;
    clusterArrivals = 0;
    polledAddress = 0;
    hasSkippedWait = false;
    ownStores.clear();
    hasReadMapAt.clear();
    Arrays.fill(guessed, false);
    Arrays.fill(unknownLanes, 0);
    stack.clear();
  }

  /** It has come through an mbarrier, a named barrier or its cluster's barrier. */
  public void passWait() {
    ownStores.clear();
    hasSkippedWait = launch.skipsWaits;
  }

  public void passBlockBarrier() {
    ownStores.clear();
    hasSkippedWait &= launch.clusters.size() > 1;
  }

  @Override
  public long memoryVersion() {
    return launch.memoryVersion;
  }

  /** The lanes in which a literal holds. */
  public int truth(int literal) {
    return masks[literal >> 1] ^ -(literal & 1);
  }

  public void setMask(int predicate, int lanes, int truth) {
    masks[predicate] = (masks[predicate] & ~lanes) | (truth & lanes);
  }

  /** The memory that a generic address lies in or near; null for one that is in no buffer. */
  public @Nullable AddressRange rangeAt(long address) {
    GlobalBuffer buffer = lastBuffer;
    if (buffer != null && address >= buffer.start && address < buffer.end) {
      return buffer;
    }
    return switch (Generic.spaceOf(address)) {
      case SHARED -> block.sharedAt(address);
      case LOCAL -> stack;
      default -> {
        lastBuffer = launch.memory.at(address);
        yield lastBuffer;
      }
    };
  }

  /** Reads 1, 2 or 4 bytes at an address that a request has checked. */
  public int read(long address, int lane, int bytes) {
    return Objects.requireNonNull(rangeAt(address)).read(address, lane, bytes);
  }

  public void write(long address, int lane, int bytes, int value) {
    if (Objects.requireNonNull(rangeAt(address)).write(address, lane, bytes, value)) {
      launch.memoryVersion++;
    }
  }

  /** The counts of signalling writes that cover a global or shared address. */
  public LongIntHashMap signalsAt(long address) {
    return Generic.spaceOf(address) == Space.SHARED ? block.signals : launch.signals;
  }
}
