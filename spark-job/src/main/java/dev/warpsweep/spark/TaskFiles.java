package dev.warpsweep.spark;

import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.io.files.Store;
import dev.warpsweep.io.files.TempFolder;
import dev.warpsweep.sweep.workers.RemoteFiles;
import dev.warpsweep.sweep.workers.Task;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * Brings a task's inputs to the disk of its executor. What is on a Hadoop file system never passes
 * through the driver. What is on the driver's own disk is broadcast, in pieces that an executor
 * fetches only when one of its tasks needs them.
 *
 * @param broadcast for each local input, the pieces of each of its {@link Store#files}
 */
record TaskFiles(
    @Nullable Broadcast<SerializableConfiguration> hadoop,
    Map<String, Map<String, List<Broadcast<byte[]>>>> broadcast)
    implements Serializable {
  private static final int PIECE_BYTES = 16 << 20;

  static TaskFiles pack(JavaSparkContext spark, Set<String> inputs, boolean sharedDisk) {
    Map<String, Map<String, List<Broadcast<byte[]>>>> broadcast = new HashMap<>();
    for (String input : inputs) {
      if (!sharedDisk && !Store.isRemote(input)) {
        broadcast.put(input, broadcastFiles(spark, input));
      }
    }
    boolean remote = inputs.stream().anyMatch(Store::isRemote);
    return new TaskFiles(
        remote ? spark.broadcast(new SerializableConfiguration(spark.hadoopConfiguration())) : null,
        broadcast);
  }

  private static Map<String, List<Broadcast<byte[]>>> broadcastFiles(
      JavaSparkContext spark, String input) {
    Store disk = new LocalStore();
    Map<String, List<Broadcast<byte[]>>> files = new HashMap<>();
    try {
      for (Map.Entry<String, Store.Item> file : disk.files(input).entrySet()) {
        List<Broadcast<byte[]>> pieces = new ArrayList<>();
        try (InputStream in = disk.open(file.getValue().location())) {
          for (long at = 0; at < file.getValue().bytes(); at += PIECE_BYTES) {
            pieces.add(spark.broadcast(in.readNBytes(PIECE_BYTES)));
          }
        }
        files.put(file.getKey(), pieces);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }

  <R> R run(Task<R> task) throws IOException {
    Store disk = new LocalStore();
    try (TempFolder scratch = TempFolder.create()) {
      Map<String, Path> copies = new HashMap<>();
      for (String input : task.inputs()) {
        Path copy = scratch.file("input-" + task.inputs().indexOf(input));
        Map<String, List<Broadcast<byte[]>>> files = broadcast.get(input);
        if (files != null) {
          for (Map.Entry<String, List<Broadcast<byte[]>>> file : files.entrySet()) {
            try (OutputStream out = disk.create(copy + file.getKey())) {
              for (Broadcast<byte[]> piece : file.getValue()) {
                out.write(piece.value());
              }
            }
          }
          copies.put(input, copy);
        }
      }
      return RemoteFiles.run(
          task,
          location -> new HadoopStore(Objects.requireNonNull(hadoop).value().value()),
          input -> copies.containsKey(input) ? copies.get(input) : LocalStore.path(input),
          share -> {});
    }
  }
}
