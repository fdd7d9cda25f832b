package dev.warpsweep.model.common;

import dev.warpsweep.trace.BufferIndex;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/**
 * One thread's counts. A row is a site's accesses to one buffer, from the blocks of one part of a
 * sample; a row's number travels with its requests.
 */
public final class Tally {
  // The places in a row. Which counter each feeds depends on the site: see Totals.
  public static final int INSTRUCTIONS = 0;
  public static final int REQUESTS = 1;
  public static final int WAVEFRONTS = 2;
  public static final int IDEAL = 3;
  public static final int SECTORS = 4;
  public static final int HITS = 5;
  public static final int TAGS = 6;
  public static final int STALL_TICKS = 7;
  public static final int FILLS = 8;
  public static final int L2_REQUESTS = 9;
  public static final int L2_SECTORS = 10;
  public static final int L2_HITS = 11;
  public static final int FABRIC = 12;
  public static final int FABRIC_HITS = 13;
  public static final int DRAM_READS = 14;
  public static final int DRAM_WRITES = 15;
  public static final int HOST = 16;

  /** Hits that no counter reports. */
  public static final int UNREPORTED = 17;

  /** Instructions before a sample is scaled up. */
  public static final int REPLAYED = 18;

  /** The part of {@link #STALL_TICKS} at an mbarrier that copies report to. */
  public static final int COPY_WAIT_TICKS = 19;

  public static final int PLACES = 20;
  private static final double[] ZEROS = new double[PLACES];

  private final long[][] rows;
  private final BufferIndex buffers;
  private final int sites;

  // For each site, the buffer that it last touched: its first address, its end, and the site's row
  // for it.
  private final long[] lastBuffers;
  private static final int START = 0;
  private static final int END = 1;
  private static final int ROW = 2;
  private static final int WORDS = 3;

  public Tally(int sites, BufferIndex buffers, int parts) {
    this.sites = sites;
    this.buffers = buffers;
    rows = new long[Math.multiplyExact(parts, rowsPerPart(sites, buffers))][];
    lastBuffers = new long[WORDS * sites];
  }

  /** The first {@code sites} rows of a part are for accesses outside every buffer. */
  static int rowsPerPart(int sites, BufferIndex buffers) {
    return Math.multiplyExact(sites, buffers.count() + 1);
  }

  /**
   * The rows of one part, summed over some tallies and all their parts. Each part's counts are
   * weighed, and rounded.
   */
  public static double[][] sum(
      List<Tally> tallies, int rowsPerPart, IntToDoubleFunction weightOfPart) {
    double[][] sums = emptyRows(rowsPerPart);
    for (int row = 0; row < tallies.get(0).size(); row++) {
      long[] counts = {};
      for (Tally tally : tallies) {
        if (tally.has(row)) {
          counts = Arrays.copyOf(counts, PLACES);
          for (int place = 0; place < PLACES; place++) {
            counts[place] += tally.row(row)[place];
          }
        }
      }
      for (int place = 0; place < counts.length; place++) {
        double weight = weightOfPart.applyAsDouble(row / rowsPerPart);
        ownRow(sums, row % rowsPerPart)[place] += Math.rint(weight * (double) counts[place]);
      }
    }
    return sums;
  }

  /**
   * Rows of zeros, which share one array until {@link #ownRow} is asked for them. A program may
   * have thousands of buffers, of which a launch touches few.
   */
  public static double[][] emptyRows(int count) {
    double[][] rows = new double[count][];
    Arrays.fill(rows, ZEROS);
    return rows;
  }

  @SuppressWarnings("ReferenceEquality")
  public static boolean isEmpty(double[] row) {
    return row == ZEROS;
  }

  /** One of those rows, to write to. */
  public static double[] ownRow(double[][] rows, int row) {
    if (isEmpty(rows[row])) {
      rows[row] = new double[PLACES];
    }
    return rows[row];
  }

  public int size() {
    return rows.length;
  }

  /** The row within a part of a site's access to a global address. */
  public int rowOf(int site, long address) {
    int at = WORDS * site;
    if (address < lastBuffers[at + START] || address >= lastBuffers[at + END]) {
      int buffer = buffers.at(address);
      if (buffer < 0) {
        return site;
      }
      lastBuffers[at + START] = buffers.get(buffer).base();
      lastBuffers[at + END] = buffers.get(buffer).base() + buffers.get(buffer).bytes();
      lastBuffers[at + ROW] = rowOfBuffer(site, buffer);
    }
    return (int) lastBuffers[at + ROW];
  }

  public int rowOfBuffer(int site, int buffer) {
    return (buffer + 1) * sites + site;
  }

  /** The row of the same site and part that is for no buffer. */
  public int outsideBuffers(int row) {
    return row - row % rowsPerPart(sites, buffers) + row % sites;
  }

  public long[] row(int row) {
    if (rows[row] == null) {
      rows[row] = new long[PLACES];
    }
    return rows[row];
  }

  public boolean has(int row) {
    return rows[row] != null;
  }
}
