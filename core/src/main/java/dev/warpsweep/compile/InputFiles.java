package dev.warpsweep.compile;

import dev.warpsweep.Digests;
import dev.warpsweep.isa.ptx.SourceMap;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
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

  private static final Pattern INCLUDED =
      Pattern.compile("(?:#\\s*include|__has_include)(?:_next)?[\\s(]*[\"<]([^\">\\n\\x00]+)");

  private final Map<Object, Map<String, String>> headers = new ConcurrentHashMap<>();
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

  /**
   * The real path of each file in the user's folders that an {@code #include} of a compilation
   * could have meant. A new one there may shadow the header that was read, though that is
   * unchanged.
   */
  Map<String, String> headersInReach(CompilationUnit unit, Set<String> paths) {
    return headers.computeIfAbsent(
        List.of(unit.source().path(), unit.source().include(), paths),
        unused -> lookForHeaders(unit, paths));
  }

  private Map<String, String> lookForHeaders(CompilationUnit unit, Set<String> paths) {
    Set<String> folders = new HashSet<>(unit.source().include());
    for (String variable : List.of("CPATH", "CPLUS_INCLUDE_PATH")) {
      folders.addAll(List.of(System.getenv().getOrDefault(variable, "").split(File.pathSeparator)));
    }
    folders.remove("");
    Set<String> names = new HashSet<>();
    for (String path : paths) {
      // A macro or a library's header may have named the file by any end of its path.
      for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
        names.add(path.substring(slash + 1));
      }
      if (isUsers(unit, path)) {
        folders.add(new File(path).getParent());
        INCLUDED.matcher(text(path)).results().forEach(found -> names.add(found.group(1)));
      }
    }
    Map<String, String> found = new TreeMap<>();
    for (String folder : folders) {
      for (String name : names) {
        File file = new File(folder, name);
        if (file.isFile()) {
          found.put(file.getPath(), realPath(file));
        }
      }
    }
    return found;
  }

  private static String realPath(File file) {
    try {
      return file.getCanonicalPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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

  static byte[] bytes(String path) {
    try {
      return Files.readAllBytes(Path.of(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
