package dev.warpsweep.cli;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Spelling;
import dev.warpsweep.compile.CompileException;
import dev.warpsweep.compile.Frontend;
import dev.warpsweep.compile.TritonDraft;
import dev.warpsweep.workload.Variant;
import dev.warpsweep.workload.Workload;
import dev.warpsweep.workload.draft.Declaration;
import dev.warpsweep.workload.draft.Draft;
import dev.warpsweep.workload.draft.SourceText;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "init",
    description = "Writes a first workload file for a kernel.",
    footer = {
      "  warpsweep init saxpy.cu",
      "  warpsweep init softmax.py",
      "  warpsweep init matmul.cu --kernel matmul_naive --out naive.yaml"
    })
final class InitCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "SOURCE",
      description =
          "A .cu file, a header, a .ptx file, or a .py file with Triton kernels, which is run.")
  Path source;

  @Option(
      names = "--kernel",
      paramLabel = "NAME",
      description =
          "Which kernel, if it has several. A template may have its arguments: 'sgemm<64, float>'.")
  @Nullable String kernel;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Default: KERNEL.yaml beside the source.")
  @Nullable Path out;

  @Option(
      names = {"-I", "--include"},
      paramLabel = "FOLDER",
      description = "A folder to search for headers or Python modules.")
  List<Path> include = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    SourceText text = SourceText.read(source);
    List<String> folders = new ArrayList<>();
    for (Path each : include) {
      if (!Files.isDirectory(each)) {
        throw new BadInputException("--include: no such folder: " + each);
      }
      folders.add(each.toRealPath().toString());
    }
    Variant.Source code =
        new Variant.Source(source.toRealPath().toString(), Map.of(), folders, List.of(), 0);
    Drafted draft = code.isTriton() ? draftTriton(code) : draftCuda(text, code);
    Path file = out != null ? out : source.resolveSibling(draft.name + ".yaml");
    Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
    if (!Files.isDirectory(folder)) {
      throw new BadInputException("--out: no such folder: " + folder);
    }
    Path real = folder.toRealPath();
    List<String> heading =
        Draft.heading(
            draft.kernel,
            code,
            path -> real.relativize(Path.of(path)).toString().replaceFirst("^$", "."));
    String yaml = String.join("\n", heading) + "\n" + String.join("\n", draft.lines) + "\n";
    try {
      Files.writeString(file, yaml, StandardOpenOption.CREATE_NEW);
    } catch (FileAlreadyExistsException e) {
      throw new BadInputException(file + " exists already; name another file with --out", e);
    }
    String word = file.toString().contains(" ") ? "'" + file + "'" : file.toString();
    spec.commandLine()
        .getOut()
        .println(
            "Wrote "
                + file
                + (Pattern.compile(": \\[?" + Workload.TO_DO).matcher(yaml).find()
                    ? ". Fill in each " + Workload.TO_DO + " and check"
                    : ". Check")
                + " its sizes, then:\n  warpsweep sweep "
                + word
                + " --arch h100 --out results");
    return 0;
  }

  /** {@code name} is the kernel's without its namespace and its template's arguments. */
  private record Drafted(String name, String kernel, List<String> lines) {}

  private Drafted draftTriton(Variant.Source code) throws IOException {
    TritonDraft draft = TritonDraft.of(code, Objects.requireNonNullElse(kernel, ""));
    return new Drafted(draft.kernel(), draft.kernel(), draft.lines());
  }

  private Drafted draftCuda(SourceText text, Variant.Source code) throws IOException {
    try {
      Declaration chosen = choose(Draft.kernelsOf(text, code, new Frontend()));
      Draft draft =
          new Draft(
              chosen,
              Declaration.argumentsOf(Objects.requireNonNullElse(kernel, "")),
              text,
              code,
              new Frontend());
      return new Drafted(chosen.name(), draft.kernel(), draft.lines());
    } catch (CompileException e) {
      throw new BadInputException(
          source
              + " does not compile: "
              + e.getMessage()
              + "\nName its headers' folders with --include, and a template's arguments with --kernel 'NAME<...>'.",
          e);
    }
  }

  private Declaration choose(List<Declaration> kernels) {
    List<String> names = kernels.stream().map(Declaration::name).distinct().toList();
    if (names.isEmpty()) {
      throw new BadInputException(source + ": found no definition of a __global__ function");
    } else if (kernel == null && names.size() > 1) {
      throw new BadInputException(
          source
              + " has several kernels; choose one of "
              + String.join(", ", names)
              + " with --kernel");
    }
    String wanted = Objects.requireNonNullElse(kernel, names.get(0)).replaceFirst("\\s*<.*", "");
    return kernels.stream()
        .filter(each -> each.name().equals(wanted) || (each.scope() + each.name()).equals(wanted))
        .findFirst()
        .orElseThrow(
            () -> new BadInputException("--kernel: " + Spelling.unknown("kernel", wanted, names)));
  }
}
