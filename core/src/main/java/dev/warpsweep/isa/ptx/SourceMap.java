package dev.warpsweep.isa.ptx;

import dev.warpsweep.trace.SourceLine;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows {@code .file} and {@code .loc} to the line of the user's own source. */
public final class SourceMap {
  /** Headers of the CUDA toolkit, however it was installed, and Triton's own library. */
  private static final Pattern LIBRARY =
      Pattern.compile(
          "/targets/[^/]+/include/|/bin/\\.\\./+include/|^/usr/include/|/CUDA/v[.\\d]+/include/"
              + "|^/(usr/local|opt)/cuda[-.\\d]*/include/|-packages/nvidia/|/triton/language/");

  private record Position(long file, long line, long column) {}

  private record Location(Position position, @Nullable Location inlinedAt) {}

  private final Tokens tokens;
  private final Constants constants;
  private final String fileName;
  private final Map<Long, String> paths = new LinkedHashMap<>();
  private final Map<Long, String> names = new HashMap<>();
  private final Set<Long> libraries = new HashSet<>();
  private final Map<Position, Location> latest = new HashMap<>();
  private @Nullable Location current;

  SourceMap(Tokens tokens, String fileName) {
    this.tokens = tokens;
    this.constants = new Constants(tokens);
    this.fileName = fileName;
  }

  void readFile() {
    long index = constants.integer();
    String path = tokens.take(Tokens.Kind.STRING, "a file name in quotes");
    paths.put(index, unquote(path));
    while (tokens.accept(",")) {
      constants.integer();
    }
  }

  void readLocation() {
    Position position = readPosition();
    Location inlinedAt = null;
    while (tokens.accept(",")) {
      if (tokens.accept("inlined_at")) {
        Position caller = readPosition();
        inlinedAt = latest.getOrDefault(caller, new Location(caller, null));
      } else {
        while (tokens.onSameLine() && !tokens.at(",")) {
          tokens.take();
        }
      }
    }
    Location location = new Location(position, inlinedAt);
    latest.put(position, location);
    // Line 0 marks code that belongs to no one line. The line before is the best guess.
    if (position.line != 0) {
      current = location;
    }
  }

  void startFunction() {
    current = null;
  }

  /** The place of the statement being read. Files are declared last, so it is known only then. */
  Supplier<SourceLine> here() {
    Location location = current;
    int ptxLine = tokens.line();
    return () -> paths.isEmpty() ? new SourceLine(fileName, ptxLine) : resolve(location);
  }

  /** Names each file by the last part of its path, unless two share that. */
  Map<String, String> finish() {
    Map<String, String> files = new LinkedHashMap<>();
    paths.forEach(
        (index, path) -> {
          String name = lastPart(path);
          boolean shared =
              paths.values().stream()
                  .anyMatch(
                      other ->
                          !other.equals(path) && lastPart(other).equals(name) && !isLibrary(other));
          names.put(index, shared ? path : name);
          files.putIfAbsent(shared ? path : name, path);
          if (isLibrary(path)) {
            libraries.add(index);
          }
        });
    return files;
  }

  private SourceLine resolve(@Nullable Location innermost) {
    Location location = innermost;
    while (location != null
        && location.inlinedAt != null
        && libraries.contains(location.position.file)) {
      location = location.inlinedAt;
    }
    String name = location == null ? null : names.get(location.position.file);
    return location == null || name == null
        ? SourceLine.UNKNOWN
        : new SourceLine(name, (int) location.position.line);
  }

  private Position readPosition() {
    return new Position(constants.integer(), constants.integer(), constants.integer());
  }

  /** Whether a file belongs to the toolkit or the system, and not to the user. */
  public static boolean isLibrary(String path) {
    return LIBRARY.matcher(path.replace('\\', '/')).find();
  }

  /** The compiler writes the bytes of other characters than ASCII as octal escapes. */
  private static String unquote(String quoted) {
    String bytes =
        new String(
            quoted.substring(1, quoted.length() - 1).getBytes(StandardCharsets.UTF_8),
            StandardCharsets.ISO_8859_1);
    String plain =
        Pattern.compile("\\\\([0-3][0-7]{2}|[\\\\\"])")
            .matcher(bytes)
            .replaceAll(escape -> Matcher.quoteReplacement(escape.group().translateEscapes()));
    return new String(plain.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
  }

  private static String lastPart(String path) {
    return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  }
}
