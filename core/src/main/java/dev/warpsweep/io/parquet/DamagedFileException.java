package dev.warpsweep.io.parquet;

import dev.warpsweep.BadInputException;
import java.nio.file.Path;

/** A file that is cut short, altered, or at odds with the files that belong with it. */
public final class DamagedFileException extends BadInputException {
  private static final long serialVersionUID = 1;

  public DamagedFileException(Path file, String flaw) {
    super(file + " is damaged: " + flaw);
  }

  public DamagedFileException(Path file, String flaw, Throwable cause) {
    super(file + " is damaged: " + flaw, cause);
  }
}
