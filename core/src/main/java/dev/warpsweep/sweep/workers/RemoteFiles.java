package dev.warpsweep.sweep.workers;

import dev.warpsweep.io.files.ExitCleanup;
import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.io.files.Store;
import dev.warpsweep.io.files.Stores;
import dev.warpsweep.io.files.TempFolder;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs a task on this machine's disk, though its inputs and outputs are on another file system. */
public final class RemoteFiles {
  /** How the name of an output starts while it is being sent. */
  public static final String ATTEMPT = ".attempt-";

  private RemoteFiles() {}

  /** {@code local} says where each of the other inputs and outputs is. */
  public static <R> R run(
      Task<R> task, Stores stores, Function<String, Path> local, DoubleConsumer progress)
      throws IOException {
    if (Stream.concat(task.inputs().stream(), task.outputs().stream()).noneMatch(Store::isRemote)) {
      return task.run(local, progress);
    }
    try (TempFolder scratch = TempFolder.create()) {
      Map<String, Path> copies = new HashMap<>();
      for (String input : task.inputs().stream().filter(Store::isRemote).toList()) {
        copies.put(input, scratch.local(stores.store(input), input));
      }
      List<String> outputs = task.outputs().stream().filter(Store::isRemote).toList();
      outputs.forEach(output -> copies.put(output, scratch.file("output-" + copies.size())));
      R result =
          task.run(
              name -> copies.containsKey(name) ? copies.get(name) : local.apply(name), progress);
      for (String output : outputs) {
        send(String.valueOf(copies.get(output)), stores.store(output), output);
      }
      return result;
    }
  }

  /** Spark may run a task twice at once and kill one, so no attempt writes the output in place. */
  private static void send(String copy, Store store, String output) throws IOException {
    String attempt = output.substring(0, output.lastIndexOf('/') + 1) + ATTEMPT + UUID.randomUUID();
    try (Closeable unused = ExitCleanup.deleting(store, attempt)) {
      new LocalStore().copy(copy, store, attempt);
      store.move(attempt, output);
    } catch (IOException e) {
      if (store.find(output).isEmpty()) {
        throw e;
      }
    }
  }
}
