package dev.warpsweep.capture.program;

import dev.warpsweep.isa.sass.Listing;
import java.util.List;
import java.util.Optional;

/** Where a module's instructions, and the driver's functions that it calls, lie for a kernel. */
public record CodeAddresses(Listing listing, List<String> driverFunctions) {
  private static final long DRIVER_BASE = 0x0f00_0000;
  private static final long CODE_BASE = 0x1000_0000;

  /** The address of the operation at an index of the listing. */
  public static long of(int operation) {
    return CODE_BASE + (long) operation * Listing.INSTRUCTION_BYTES;
  }

  public boolean isCode(String label) {
    return listing.labels().containsKey(label) || driverFunctions.contains(label);
  }

  /** The address of a label or of one of the driver's functions. */
  public long of(String label) {
    int driver = driverFunctions.indexOf(label);
    return driver >= 0
        ? DRIVER_BASE + (long) driver * Listing.INSTRUCTION_BYTES
        : of(listing.indexOf(label));
  }

  /** The index of the operation at an address; -1 if there is none. */
  public int operationAt(long address) {
    return indexAt(address - CODE_BASE, listing.operations().size());
  }

  public Optional<String> driverFunctionAt(long address) {
    int index = indexAt(address - DRIVER_BASE, driverFunctions.size());
    return index < 0 ? Optional.empty() : Optional.of(driverFunctions.get(index));
  }

  private static int indexAt(long offset, int count) {
    boolean found =
        offset >= 0
            && offset % Listing.INSTRUCTION_BYTES == 0
            && offset / Listing.INSTRUCTION_BYTES < count;
    return found ? (int) (offset / Listing.INSTRUCTION_BYTES) : -1;
  }
}
