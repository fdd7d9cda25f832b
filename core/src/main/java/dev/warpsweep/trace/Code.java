package dev.warpsweep.trace;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A kernel's machine code, cut into stretches: runs of instructions that a warp executes from first
 * to last. Sites are numbered in the order in which they stand here.
 */
public final class Code {
  private final List<List<Instruction>> stretches;
  private final List<Site> sites = new ArrayList<>();
  private final List<Instruction> instructionsBySite = new ArrayList<>();
  private final int[] firstSite;
  private final int[] instructions;
  private final Map<Integer, BulkCopy> bulkCopies = new HashMap<>();

  public Code(List<List<Instruction>> stretches) {
    this.stretches = List.copyOf(stretches);
    firstSite = new int[stretches.size() + 1];
    instructions = stretches.stream().mapToInt(List::size).toArray();
    for (int stretch = 0; stretch < stretches.size(); stretch++) {
      for (Instruction instruction : stretches.get(stretch)) {
        if (!instruction.sites().isEmpty() && instruction.sites().get(0).access().isBulk()) {
          bulkCopies.put(sites.size(), new BulkCopy(instruction, sites.size()));
        }
        sites.addAll(instruction.sites());
        instructionsBySite.addAll(Collections.nCopies(instruction.sites().size(), instruction));
      }
      firstSite[stretch + 1] = sites.size();
    }
  }

  public List<List<Instruction>> stretches() {
    return stretches;
  }

  public List<Site> sites() {
    return Collections.unmodifiableList(sites);
  }

  public Instruction instructionOf(int site) {
    return instructionsBySite.get(site);
  }

  /** Whether it has bulk copies or {@code cp.async}. */
  public boolean hasAsyncCopies() {
    return hasBulkCopies() || sites.stream().anyMatch(site -> site.access() == Access.ASYNC_LOAD);
  }

  public boolean hasBulkCopies() {
    return !bulkCopies.isEmpty();
  }

  /** The copy of a site whose access {@linkplain Access#isBulk is bulk}. */
  public BulkCopy bulkCopy(int site) {
    return Objects.requireNonNull(bulkCopies.get(site));
  }

  /** A stretch's sites run from this number up to that of the next stretch. */
  public int firstSite(int stretch) {
    return firstSite[stretch];
  }

  public int siteCount() {
    return sites.size();
  }

  public int siteCount(int stretch) {
    return firstSite[stretch + 1] - firstSite[stretch];
  }

  int[] firstSites() {
    return firstSite;
  }

  public int instructions(int stretch) {
    return instructions[stretch];
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Code code && stretches.equals(code.stretches);
  }

  @Override
  public int hashCode() {
    return stretches.hashCode();
  }
}
