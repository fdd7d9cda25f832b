package dev.warpsweep.trace;

/** Adds up roughly what the parts of a chunk take in memory, the same on any JVM. */
final class HeapEstimate {
  private static final int OBJECT_BYTES = 32;
  private static final int SCRIPT_BYTES = 8 * OBJECT_BYTES;

  /** Patterns that were counted lately, by their hash. Scripts mostly share theirs. */
  private final LanePattern[] counted = new LanePattern[1 << 12];

  private long bytes;

  long bytes() {
    return bytes;
  }

  void addRun() {
    bytes += OBJECT_BYTES;
  }

  void add(BlockTemplate template) {
    BlockStrides strides = template.strides();
    long sites = strides == null ? 0 : strides.bySite()[0].length;
    bytes += OBJECT_BYTES + Long.BYTES * (template.origins().length + BlockStrides.AXES * sites);
  }

  void add(BlockClass blockClass) {
    bytes += 3 * OBJECT_BYTES + 2L * Integer.BYTES * blockClass.scripts().size();
  }

  /** Returns what the script adds. */
  long add(Script script) {
    long before = bytes;
    Route route = script.route;
    bytes += SCRIPT_BYTES + (long) Long.BYTES * route.words.length;
    bytes += (long) Integer.BYTES * (route.slots.length + route.sites.length);
    bytes += 2L * OBJECT_BYTES * script.pageRanges().size();
    if (script.whole != null) {
      bytes += (long) ScriptPage.REQUEST_BYTES * route.requests();
      for (LanePattern pattern : script.whole.patterns()) {
        int place = pattern.hashCode() & (counted.length - 1);
        if (!pattern.equals(counted[place])) {
          counted[place] = pattern;
          bytes += pattern.heapBytes();
        }
      }
    }
    return bytes - before;
  }
}
