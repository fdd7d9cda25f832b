package dev.warpsweep.sweep.workers;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.Function;

/**
 * Work that can run in any JVM, any number of times, with the same result. A task and its result
 * are records, made of primitives, enums, lists, maps and other records.
 */
public interface Task<R> extends Serializable {
  /** The files and folders that it reads, as the driver names them. */
  List<String> inputs();

  /** The files that it writes. Those on another file system are sent there when it has ended. */
  default List<String> outputs() {
    return List.of();
  }

  /** {@code local} says where each of the {@link #inputs} and outputs is on this machine. */
  R run(Function<String, Path> local);

  /** The same, and tells {@code progress} now and then what share of the work is done. */
  default R run(Function<String, Path> local, DoubleConsumer progress) {
    return run(local);
  }
}
