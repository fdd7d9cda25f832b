package dev.warpsweep.cli;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Parallel;
import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Architectures;
import dev.warpsweep.capture.Backends;
import dev.warpsweep.capture.Capture;
import dev.warpsweep.capture.Compiled;
import dev.warpsweep.capture.RequestDigest;
import dev.warpsweep.capture.Sampling;
import dev.warpsweep.capture.TraceFolders;
import dev.warpsweep.capture.instrument.Gpu;
import dev.warpsweep.capture.program.Backend;
import dev.warpsweep.compile.Toolchain;
import dev.warpsweep.io.files.Caches;
import dev.warpsweep.trace.store.StoredTrace;
import dev.warpsweep.trace.store.TraceSummary;
import dev.warpsweep.workload.Axes;
import dev.warpsweep.workload.Variant;
import dev.warpsweep.workload.Workload;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "capture",
    description = "Runs each variant of workloads and stores its trace.",
    footer = {
      "  warpsweep capture matmul.yaml --out my-traces",
      "  warpsweep capture matmul.yaml --out my-traces --on cpu --target sm_80 --param TILE=8,16"
    })
final class CaptureCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "WORKLOAD", arity = "1..*", description = "Workload files.")
  List<Path> files;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "Gets a trace in DIR/WORKLOAD/VARIANT for each variant.")
  Path out;

  @Option(
      names = "--on",
      paramLabel = "gpu|cpu",
      description = "Where kernels run. Default: on the CPU.")
  Backends on = Backends.ANY;

  @Option(
      names = "--target",
      paramLabel = "sm_NN",
      description =
          "What to compile for. Default: that of --arch, else of this machine's GPU, else sm_90.")
  @Nullable String target;

  @Option(
      names = "--arch",
      split = ",",
      paramLabel = "GPU",
      description =
          "The GPUs that a sample must be long enough for; default: all shipped. The first gives arch.sms and arch.threads_per_sm.")
  List<String> archs = new ArrayList<>();

  @Option(
      names = "--param",
      paramLabel = "NAME=V,V",
      description = "Replaces a parameter's values.")
  List<String> params = new ArrayList<>();

  @Option(names = "--exact", description = "Captures large launches whole, not as a sample.")
  boolean exact;

  @Option(
      names = "--budget",
      paramLabel = "REQUESTS",
      description =
          "A launch with more warp requests to execute one by one is sampled. Default: ${DEFAULT-VALUE}.")
  long budget = Sampling.BUDGET_REQUESTS;

  @Option(
      names = "--digests",
      description = "Adds a digest of each trace's requests, which is the same on either back end.")
  boolean digests;

  @Override
  public Integer call() throws IOException {
    if (Files.exists(out) && !Files.isDirectory(out)) {
      throw new BadInputException("--out: " + out + " is a file, expected a folder");
    }
    List<Workload> workloads = Workload.read(files, Axes.parse("--param", params));
    Optional<Gpu> gpu = on.gpu().filter(found -> archs.isEmpty());
    Architecture first = Architectures.load(archs.isEmpty() ? "h100" : archs.get(0));
    String compileFor = target != null ? target : gpu.map(Gpu::target).orElse(first.target());
    Map<String, Integer> arch =
        Map.of(
            "sms",
            gpu.map(Gpu::sms).orElse(first.sms()),
            "threads_per_sm",
            gpu.map(Gpu::threadsPerSm).orElse(first.threadsPerSm()));
    List<String> replayedOn = archs.isEmpty() ? Architectures.names() : archs;
    Sampling sampling =
        Sampling.of(
            replayedOn.stream().map(Architectures::load).toList(), exact ? Long.MAX_VALUE : budget);
    List<Variant> variants =
        workloads.stream().flatMap(workload -> workload.variants(arch).stream()).toList();
    List<Path> folders = TraceFolders.of(out, variants);
    List<Compiled> compiled = Compiled.each(variants, compileFor, new Toolchain(Caches.home()));

    Backend backend = on.open(compileFor);
    long startNs = System.nanoTime();
    List<Optional<TraceSummary>> outcomes =
        Parallel.map(
            IntStream.range(0, variants.size()).boxed().toList(),
            i -> capture(compiled.get(i), backend, sampling, folders.get(i)));
    List<TraceSummary> traces = outcomes.stream().flatMap(Optional::stream).toList();
    Set<String> served =
        traces.stream().map(trace -> trace.manifest().workload()).collect(Collectors.toSet());
    for (int i = 0; i < variants.size(); i++) {
      if (outcomes.get(i).isEmpty() && StoredTrace.isTrace(folders.get(i))) {
        // Where no variant is new, the earlier traces still belong together.
        String fate =
            served.contains(variants.get(i).workload())
                ? "is set aside in " + TraceFolders.setAside(folders.get(i))
                : "is still in " + folders.get(i);
        spec.commandLine().getErr().println("warpsweep: an earlier trace " + fate);
      }
    }
    spec.commandLine()
        .getOut()
        .printf(
            Locale.ROOT,
            "Captured %,d of %,d variants on the %s into %s: %,d requests in %.1f s%n",
            traces.size(),
            variants.size(),
            backend.device().isEmpty() ? "CPU" : backend.device(),
            out,
            traces.stream().mapToLong(TraceSummary::requests).sum(),
            (double) (System.nanoTime() - startNs) / 1e9);

    return served.size() == workloads.size() ? ExitCode.OK : ExitCode.USAGE;
  }

  private Optional<TraceSummary> capture(
      Compiled compiled, Backend backend, Sampling sampling, Path folder) {
    String name = compiled.variant().workload() + " " + compiled.variant().name() + ": ";
    PrintWriter err = spec.commandLine().getErr();
    if (compiled instanceof Compiled.Ready ready) {
      try {
        long startNs = System.nanoTime();
        TraceSummary trace = Capture.run(ready, backend, sampling, folder);
        spec.commandLine()
            .getOut()
            .println(name + describe(trace, System.nanoTime() - startNs, folder));
        return Optional.of(trace);
      } catch (BadInputException e) {
        err.println("warpsweep: " + name + e.getMessage());
      }
    } else if (compiled instanceof Compiled.Refused refused) {
      err.println("warpsweep: " + name + refused.reason());
    }

    return Optional.empty();
  }

  private String describe(TraceSummary trace, long tookNs, Path folder) {
    boolean sampled =
        trace.manifest().launches().stream().anyMatch(launch -> !launch.sample().isEmpty());
    long executed =
        trace.manifest().launches().stream().filter(launch -> !launch.backend().isEmpty()).count();
    return String.format(
        Locale.ROOT,
        "%,d requests%s%s, %,d KiB, %.2f s%s",
        trace.requests(),
        sampled ? " (a sample)" : "",
        executed == 0
            ? ""
            : ", %d of %d launches traced on the CPU"
                .formatted(executed, trace.manifest().launches().size()),
        (trace.bytes() + 1023) >> 10,
        (double) tookNs / 1e9,
        digests ? ", digest " + RequestDigest.of(StoredTrace.open(folder)) : "");
  }
}
