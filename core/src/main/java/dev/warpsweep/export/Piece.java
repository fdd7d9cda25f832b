package dev.warpsweep.export;

import dev.warpsweep.io.files.Store;
import dev.warpsweep.sweep.workers.Workers;
import java.io.IOException;
import java.util.function.Supplier;

/** A part of an export that has a name of its own. Both ways to write it return its rows. */
public interface Piece {
  String name();

  /** A sentence on the rows and bytes to expect. */
  String size();

  long writeFolder(Store store, String folder, Supplier<Workers> workers) throws IOException;

  /** It may put more files beside this one, whose names start with the same. */
  long writeFile(Store store, String file, Supplier<Workers> workers) throws IOException;
}
