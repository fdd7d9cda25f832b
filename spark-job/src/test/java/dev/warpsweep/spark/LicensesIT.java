package dev.warpsweep.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** Catches a new library that would be passed on without its notice. */
@DisabledIfSystemProperty(named = "quick", matches = ".*")
class LicensesIT {
  /** The artifact and version of a listed library that offers neither Apache's licence nor 0BSD. */
  private static final Pattern NEEDS_ITS_OWN =
      Pattern.compile(
          "^(?!.*\\((?:[^)]*Apache|0BSD)).*\\([\\w.-]+:(\\S+):(\\S+) - ", Pattern.MULTILINE);

  @Test
  void eachLibraryBringsItsLicenceOrIsCredited() throws IOException {
    try (FileSystem jar = FileSystems.newFileSystem(Path.of(Child.JAR))) {
      Path licenses = jar.getPath("META-INF/licenses");
      assertThat(Files.readString(licenses.resolve("texts/MIT.txt"))).contains("free of charge");
      String credits = Files.readString(licenses.resolve("README.txt"));
      for (MatchResult library : listed(licenses.resolve("libraries.txt"))) {
        if (!hasLicense(licenses.resolve("libraries"), name(library))) {
          assertThat(credits).containsIgnoringCase(project(library));
        }
      }
      for (MatchResult library : listed(licenses.resolve("spark.txt"))) {
        try (FileSystem own =
            FileSystems.newFileSystem(Path.of("target/jars", name(library) + ".jar"))) {
          if (!hasLicense(own.getPath("/"), "")) {
            assertThat(credits).containsIgnoringCase(project(library));
          }
        }
      }
    }
  }

  private static List<MatchResult> listed(Path list) throws IOException {
    List<MatchResult> libraries = NEEDS_ITS_OWN.matcher(Files.readString(list)).results().toList();
    assertThat(libraries).isNotEmpty();
    return libraries;
  }

  private static String name(MatchResult library) {
    return library.group(1) + "-" + library.group(2);
  }

  private static String project(MatchResult library) {
    return library.group(1).split("[-.]")[0];
  }

  private static boolean hasLicense(Path folder, String inPath) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.map(Path::toString).anyMatch(f -> f.contains(inPath) && f.contains("LICENSE"));
    }
  }
}
