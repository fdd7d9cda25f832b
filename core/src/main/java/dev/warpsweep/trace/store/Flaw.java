package dev.warpsweep.trace.store;

import dev.warpsweep.io.parquet.DamagedFileException;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Parts of a trace that are each intact and do not fit together. The catcher adds the place. */
final class Flaw extends IllegalStateException {
  private static final long serialVersionUID = 1;

  private Flaw(String found) {
    super(found);
  }

  static void unless(boolean holds, String found) {
    if (!holds) {
      throw new Flaw(found);
    }
  }

  /** Runs a decoder, and names the file if that finds a flaw or follows an index out of range. */
  static <T> T locate(Path file, String part, Supplier<T> decoder) {
    try {
      return decoder.get();
    } catch (Flaw e) {
      throw new DamagedFileException(file, part + " has " + e.getMessage(), e);
    } catch (IndexOutOfBoundsException
        | NegativeArraySizeException
        | ArithmeticException
        | IllegalArgumentException
        | ClassCastException e) {
      throw new DamagedFileException(file, part + " has an index or a value out of range", e);
    }
  }
}
