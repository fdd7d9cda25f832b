package dev.warpsweep;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Tells one build of warpsweep from another, so that no cache outlives the code that filled it. */
public final class Build {
  private static final String ROOT = "dev/warpsweep/";
  private static final String CLASS = ".class";
  private static final Pattern NAME = Pattern.compile("[\\w/$]+");

  /** A file of the build: its checksum and size, and the classes that it names. */
  private record Part(String checksum, List<String> uses) {}

  /** Opens the files of a jar or a folder by their names. */
  private interface Opener {
    InputStream open(String name) throws IOException;
  }

  private final SortedSet<String> names = new TreeSet<>();
  private final Map<String, Part> parts = new HashMap<>();
  private final Opener opener;

  /** Fingerprints overlap, so one instance reads each class once for all of them. */
  private static final class Own {
    static final Build BUILD = new Build(home());
  }

  Build(Path home) {
    try {
      if (Files.isDirectory(home)) {
        try (Stream<Path> files = Files.walk(home.resolve(ROOT))) {
          files
              .filter(Files::isRegularFile)
              .forEach(file -> names.add(home.relativize(file).toString()));
        }
        opener = name -> Files.newInputStream(home.resolve(name));
      } else {
        // It stays open, as it does for the class loader.
        ZipFile jar = new ZipFile(home.toFile());
        for (ZipEntry entry : Collections.list(jar.entries())) {
          if (entry.getName().startsWith(ROOT) && !entry.isDirectory()) {
            names.add(entry.getName());
          }
        }
        opener = name -> jar.getInputStream(jar.getEntry(name));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The jar or folder that holds warpsweep's classes. */
  public static Path home() {
    return Path.of(
        URI.create(Build.class.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  /**
   * A digest of the classes of warpsweep that these can reach, and of the resources in their
   * packages. An edit to any other class leaves it as it is.
   */
  public static String fingerprint(Class<?>... roots) {
    return Own.BUILD.digestFrom(
        Stream.of(roots).map(root -> root.getName().replace('.', '/') + CLASS).toList());
  }

  synchronized String digestFrom(List<String> roots) {
    Map<String, String> reached = new TreeMap<>();
    Set<String> packages = new HashSet<>();
    for (Deque<String> waiting = new ArrayDeque<>(roots); !waiting.isEmpty(); ) {
      String name = waiting.remove();
      if (!reached.containsKey(name)) {
        Part part = parts.computeIfAbsent(name, this::read);
        reached.put(name, part.checksum);
        waiting.addAll(part.uses);
        packages.add(packageOf(name));
      }
    }
    for (String name : names) {
      if (!name.endsWith(CLASS) && packages.contains(packageOf(name))) {
        reached.put(name, parts.computeIfAbsent(name, this::read).checksum);
      }
    }
    return Digests.of(reached.toString());
  }

  /** A class file names each class that it uses in plain text, so it need not be parsed. */
  private Part read(String name) {
    byte[] bytes;
    try (InputStream in = opener.open(name)) {
      bytes = in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String text = new String(bytes, StandardCharsets.ISO_8859_1);
    Matcher word = NAME.matcher(text);
    List<String> uses = new ArrayList<>();
    for (int at = text.indexOf(ROOT);
        at >= 0 && word.find(at);
        at = text.indexOf(ROOT, word.end())) {
      if (names.contains(word.group() + CLASS)) {
        uses.add(word.group() + CLASS);
      }
    }
    // Unlike SHA-256, a CRC is quick before the JIT compiler has run.
    CRC32 crc = new CRC32();
    crc.update(bytes);
    return new Part(crc.getValue() + "/" + bytes.length, uses);
  }

  private static String packageOf(String name) {
    return name.substring(0, name.lastIndexOf('/'));
  }
}
