package dev.warpsweep.workload.draft;

import dev.warpsweep.BadInputException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * CUDA source with no comments or literal text, in which patterns can be looked for.
 *
 * @param own the file's own text
 * @param withHeaders the same after that of the headers which its quoted includes find beside it
 */
public record SourceText(String own, String withHeaders) {
  private static final long MAX_BYTES = 16 << 20;
  private static final int MAX_FILES = 200;
  private static final Pattern NO_CODE =
      Pattern.compile(
          "#\\s*include\\s*\"([^\"\\n\\x00]++)\"|//.*|/\\*[\\s\\S]*?(?:\\*/|\\z)"
              + "|\"(?:\\\\.|[^\"\\\\\\n])*+\"|'(?:\\\\.|[^'\\\\\\n])'");

  public static SourceText read(Path file) throws IOException {
    if (!isSource(file)) {
      throw new BadInputException(
          file
              + (Files.exists(file)
                  ? ": expected a source file of at most 16 MiB"
                  : ": no such file"));
    }
    StringBuilder all = new StringBuilder();
    String own = append(file, new HashSet<>(Set.of(file.toRealPath())), all);
    return new SourceText(own, all.toString());
  }

  private static String append(Path file, Set<Path> seen, StringBuilder all) throws IOException {
    Matcher found = NO_CODE.matcher(new String(Files.readAllBytes(file), StandardCharsets.UTF_8));
    while (found.find() && seen.size() < MAX_FILES && all.length() < MAX_BYTES) {
      if (found.group(1) != null) {
        Path header = file.resolveSibling(found.group(1));
        if (isSource(header) && seen.add(header.toRealPath())) {
          append(header, seen, all);
        }
      }
    }
    String code = found.replaceAll(" ");
    all.append(code).append('\n');
    return code;
  }

  private static boolean isSource(Path file) throws IOException {
    return Files.isRegularFile(file) && Files.size(file) <= MAX_BYTES;
  }
}
