package dev.warpsweep.compile;

import dev.warpsweep.isa.ptx.PtxModule;
import dev.warpsweep.isa.ptx.SourceMap;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/**
 * All that the CUDA tools made of one unit.
 *
 * @param compiler the tools' names and versions
 * @param instances the PTX name of each template instance, by its name in the workload
 * @param sources the text of the user's own files, by the name that source lines use
 */
public record Binary(
    String fileName,
    String target,
    String compiler,
    String ptx,
    Map<String, String> instances,
    MachineCode code,
    Map<String, String> sources)
    implements Serializable {

  public PtxModule module() {
    return PtxModule.parse(ptx, fileName);
  }

  /** The name to look for in the PTX, given a kernel's name in the workload. */
  public String entryName(String kernel) {
    return instances.getOrDefault(kernel, kernel);
  }

  /** The text of the files that a module's lines name, leaving out the toolkit's headers. */
  public static Map<String, String> sourcesOf(PtxModule module, String ptx) {
    Map<String, String> sources = new TreeMap<>();
    if (module.sourceFiles().isEmpty()) {
      sources.put(module.fileName(), ptx);
    }
    InputFiles files = new InputFiles();
    module
        .sourceFiles()
        .forEach(
            (name, path) -> {
              if (isSourceCode(path) && !SourceMap.isLibrary(path)) {
                sources.put(name, files.text(path));
              }
            });
    return sources;
  }

  /** Someone else's PTX may name any file, and a trace is made to be passed on. */
  private static boolean isSourceCode(String path) {
    return path.matches("(?i)[^\\x00]*\\.(cu|cuh|c|cc|cpp|cxx|h|hh|hpp|hxx|inl|inc|py)")
        && Files.isRegularFile(Path.of(path))
        && Files.isReadable(Path.of(path));
  }
}
