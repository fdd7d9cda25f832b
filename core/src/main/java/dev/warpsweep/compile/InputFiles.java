package dev.warpsweep.compile;

import dev.warpsweep.Digests;
import dev.warpsweep.isa.ptx.SourceMap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files that compilations read. Each is looked at once, however many variants include it. */
final class InputFiles {
  private static final Pattern COMMENT_OR_STRING =
      Pattern.compile(
          "//[^\\n]*+|/\\*.*?\\*/|\"(?:\\\\.|[^\"\\\\\\n])*+\"|'\\\\?\"'", Pattern.DOTALL);
  private static final Pattern WORD = Pattern.compile("\\w+|##");

  private final Map<String, String> digests = new ConcurrentHashMap<>();
  private final Map<String, Set<String>> words = new ConcurrentHashMap<>();

  String text(String path) {
    return new String(bytes(path), StandardCharsets.UTF_8);
  }

  /** Empty for a file that is gone. */
  String digest(String path) {
    return digests.computeIfAbsent(
        path, file -> Files.isRegularFile(Path.of(file)) ? Digests.of(bytes(file)) : "");
  }

  /** Those of a unit's macros that can have had an effect on code made of these files. */
  Set<String> macrosThatMatter(CompilationUnit unit, Set<String> paths) {
    Map<String, String> macros = unit.source().defines();
    Set<String> mentioned = new HashSet<>();
    for (String text :
        Stream.concat(macros.values().stream(), unit.instances().stream()).toList()) {
      mentioned.addAll(wordsOf(text));
    }
    unit.source().flags().forEach(flag -> mentioned.addAll(wordsOf(flag)));
    for (String path : paths) {
      Set<String> own = words.computeIfAbsent(path, file -> wordsOf(text(file)));
      // The user's code may paste a macro's name together.
      if (own.contains("##") && isUsers(unit, path)) {
        return macros.keySet();
      }
      macros.keySet().stream().filter(own::contains).forEach(mentioned::add);
    }
    mentioned.retainAll(macros.keySet());
    return mentioned;
  }

  private static boolean isUsers(CompilationUnit unit, String path) {
    return path.equals(unit.source().path()) || !SourceMap.isLibrary(path);
  }

  private static Set<String> wordsOf(String text) {
    String code = COMMENT_OR_STRING.matcher(text.replaceAll("\\\\\r?\n", "")).replaceAll(" ");
    return WORD.matcher(code).results().map(word -> word.group()).collect(Collectors.toSet());
  }

  private static byte[] bytes(String path) {
    try {
      return Files.readAllBytes(Path.of(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
