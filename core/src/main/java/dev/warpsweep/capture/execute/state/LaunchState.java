package dev.warpsweep.capture.execute.state;

import com.carrotsearch.hppc.LongIntHashMap;
import dev.warpsweep.capture.execute.affine.IndexBox;
import dev.warpsweep.capture.execute.affine.SiteStrides;
import dev.warpsweep.capture.execute.memory.DeviceMemory;
import dev.warpsweep.capture.execute.memory.Writers;
import dev.warpsweep.capture.program.Clusters;
import dev.warpsweep.capture.program.ConstantBanks;

/** What all the blocks of one launch share. */
public final class LaunchState {
  public final DeviceMemory memory;
  public final ConstantBanks banks;
  public final int sms;
  public final IndexBox box = new IndexBox();
  public final SiteStrides siteStrides;

  /** Shared and local memory are new in each launch, and all blocks use them alike. */
  public final Writers sharedWriters = new Writers();

  public final Writers localWriters = new Writers();
  public final Writers.Visibility onChip;

  /** How often each global address has been written by a store that a polling loop may wait for. */
  final LongIntHashMap signals = new LongIntHashMap();

  /** Grows whenever memory changes in a way that could end a polling loop. */
  public long memoryVersion;

  public final Clusters clusters;
  public final SkippedWaits skippedWaits = new SkippedWaits();

  /**
   * What is done with waits other than {@code __syncthreads()}. Neither, if the kernel has none.
   */
  public boolean skipsWaits;

  public boolean holdsWaits;

  /** Whether each block runs to its end before the next starts, and deals with no other. */
  public boolean blocksRunAlone;

  /** Whether blocks that talk through memory are resident together, as far as they need be. */
  public boolean blocksTakeTurns;

  /**
   * Whether a warp that spins with its block or its clock goes on even if its flag is unchanged.
   */
  public boolean spinsFreely;

  public boolean hasHeldSpin;

  /** Whether the kernel may make tensor maps of its own. */
  public boolean makesMaps;

  /** The instructions of ended warps that were really executed, and not jumped over. */
  public long executedInstructions;

  /** A bit for each dimension of the box along which loads are taken to find the same values. */
  public int standInDimensions;

  /** The warp instructions that were jumped over on that assumption. */
  public long stoodInInstructions;

  public LaunchState(
      int launch, DeviceMemory memory, ConstantBanks banks, Clusters clusters, int sms, int sites) {
    this.clusters = clusters;
    this.memory = memory;
    this.banks = banks;
    this.sms = sms;
    siteStrides = new SiteStrides(box, sites);
    onChip = new Writers.Visibility(launch, 0, false);
  }

  /** Only blocks that really wait for one another can hand over a value that steers. */
  public void needWaitsHeld() {
    if (!holdsWaits) {
      throw new SkippedWaits.WaitsMatter();
    }
  }
}
