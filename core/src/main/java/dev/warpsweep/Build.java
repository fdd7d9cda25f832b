package dev.warpsweep;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Tells one build of warpsweep from another, so that no cache outlives the code that filled it. */
public final class Build {
  private Build() {}

  /** The jar or folder that holds warpsweep's classes. */
  public static Path home() {
    return Path.of(
        URI.create(Build.class.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  /** A digest of the classes in these packages, given as folders below the root package. */
  public static String fingerprint(String... packages) {
    try {
      Path home = home();
      if (Files.isDirectory(home)) {
        return digest(home, packages);
      }
      try (FileSystem jar = FileSystems.newFileSystem(home)) {
        return digest(jar.getPath("/"), packages);
      }
    } catch (IOException e) {
      throw new IllegalStateException("warpsweep cannot read its own classes", e);
    }
  }

  private static String digest(Path root, String[] packages) throws IOException {
    ByteArrayOutputStream classes = new ByteArrayOutputStream();
    for (String name : packages) {
      try (Stream<Path> files = Files.walk(root.resolve("dev/warpsweep/" + name))) {
        for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
          Files.copy(file, classes);
        }
      }
    }
    return Digests.of(classes.toByteArray());
  }
}
