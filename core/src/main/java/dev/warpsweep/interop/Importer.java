package dev.warpsweep.interop;

import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.accelsim.AccelSimImporter;
import dev.warpsweep.trace.store.TraceWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;

/** Reads another tool's traces. A new format is one class, and one line in {@link #ALL}. */
public interface Importer {
  /** By the name that {@code warpsweep import} takes. */
  Map<String, Importer> ALL = Map.of("accelsim", new AccelSimImporter()::read);

  /**
   * Streams a foreign trace into {@code out}, and leaves it to the caller to finish.
   *
   * @param notes hears what the user should know of the result
   */
  Manifest read(Path input, String workload, TraceWriter out, Consumer<String> notes)
      throws IOException;
}
