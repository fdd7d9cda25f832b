package dev.warpsweep.io.json;

import dev.warpsweep.io.files.CacheFolder;
import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.io.files.Store;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Records as gzipped JSON, for files that only the same build reads, and can do without. */
public final class PackedJson {
  private PackedJson() {}

  public static void write(Store store, String file, Object contents) throws IOException {
    try (OutputStream out = store.create(file);
        OutputStream packed = new QuickGzip(out)) {
      packed.write(SealedJson.MAPPER.writeValueAsBytes(contents));
    }
  }

  /** Empty if the file is gone, cut short, damaged or of another build. */
  public static <T> Optional<T> read(Store store, String file, Class<T> type) {
    try (InputStream in = store.open(file);
        InputStream unpacked = new GZIPInputStream(in)) {
      // Reading to the end checks the checksum.
      return Optional.of(SealedJson.MAPPER.readValue(unpacked.readAllBytes(), type));
    } catch (IOException unusable) {
      return Optional.empty();
    }
  }

  public static <T> Optional<T> find(CacheFolder cache, String kind, String key, Class<T> type) {
    return cache.use(kind, key).flatMap(file -> read(new LocalStore(), file.toString(), type));
  }

  /** Replaces an entry with that key, which a reader that has it open still reads whole. */
  public static void put(CacheFolder cache, String kind, String key, Object contents) {
    cache.add(
        kind,
        file -> {
          write(new LocalStore(), file.toString(), contents);
          return key;
        },
        earlier -> false);
  }

  private static final class QuickGzip extends GZIPOutputStream {
    QuickGzip(OutputStream out) throws IOException {
      super(out, 1 << 14);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
