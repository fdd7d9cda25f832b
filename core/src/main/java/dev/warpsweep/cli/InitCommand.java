package dev.warpsweep.cli;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Spelling;
import dev.warpsweep.workload.draft.Declaration;
import dev.warpsweep.workload.draft.Draft;
import dev.warpsweep.workload.draft.SourceText;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "init",
    description = "Writes a first workload file from a kernel's signature.",
    footer = {
      "  warpsweep init saxpy.cu",
      "  warpsweep init matmul.cu --kernel matmul_naive --out naive.yaml"
    })
final class InitCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "SOURCE", description = "A .cu file or a header.")
  Path source;

  @Option(names = "--kernel", paramLabel = "NAME", description = "Which kernel, if it has several.")
  @Nullable String kernel;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Default: KERNEL.yaml beside the source.")
  @Nullable Path out;

  @Override
  public Integer call() throws IOException {
    SourceText text = SourceText.read(source);
    Declaration chosen = choose(Declaration.in(text));
    Path file = out != null ? out : source.resolveSibling(chosen.name() + ".yaml");
    Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
    if (!Files.isDirectory(folder)) {
      throw new BadInputException("--out: no such folder: " + folder);
    }
    String yaml =
        new Draft(chosen, text)
            .yaml(folder.toRealPath().relativize(source.toRealPath()).toString());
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
                + ". Check its sizes, then:\n  warpsweep sweep "
                + word
                + " --arch h100 --out results");
    return 0;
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
    String wanted = Objects.requireNonNullElse(kernel, names.get(0));
    return kernels.stream()
        .filter(each -> each.name().equals(wanted) || (each.scope() + each.name()).equals(wanted))
        .findFirst()
        .orElseThrow(
            () -> new BadInputException("--kernel: " + Spelling.unknown("kernel", wanted, names)));
  }
}
