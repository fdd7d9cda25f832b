import dev.warpsweep.Parallel;
import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Architectures;
import dev.warpsweep.capture.Backends;
import dev.warpsweep.io.files.Caches;
import dev.warpsweep.capture.Compiled;
import dev.warpsweep.capture.Sampling;
import dev.warpsweep.capture.TraceCache;
import dev.warpsweep.compile.Toolchain;
import dev.warpsweep.model.Counter;
import dev.warpsweep.model.LaunchResult;
import dev.warpsweep.model.Replay;
import dev.warpsweep.model.ReplayOptions;
import dev.warpsweep.trace.store.StoredTrace;
import dev.warpsweep.workload.Variant;
import dev.warpsweep.workload.Workload;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Replays each workload given, sampled and whole, on two GPUs with three sizes of L2, and prints
 * how far the sample is off. See docs/sampling.md.
 */
public class Check {
  /** Far below the default, so that workloads which can also be replayed whole are sampled. */
  private static final long BUDGET_REQUESTS = 4_000_000;

  private static final TraceCache CACHE = new TraceCache(Caches.home());

  private record Case(Compiled.Ready compiled, Architecture gpu) {
    Path trace(Sampling sampling) {
      return CACHE.get(compiled, Backends.ANY.open(gpu.target()), sampling);
    }

    Path sample() {
      return trace(Sampling.of(List.of(gpu), BUDGET_REQUESTS));
    }

    LaunchResult.Ran replay(Path trace) {
      return (LaunchResult.Ran)
          Replay.run(StoredTrace.open(trace), gpu, ReplayOptions.DEFAULT).get(0);
    }
  }

  public static void main(String[] files) {
    List<Variant> variants =
        Stream.of(files)
            .map(file -> Workload.read(Path.of(file)).variants(Map.of()).get(0))
            .toList();
    List<Case> cases = new ArrayList<>();
    for (Architecture stock : Stream.of("h200", "t4").map(Architectures::load).toList()) {
      for (Compiled each : Compiled.all(variants, stock.target(), new Toolchain(Caches.home()))) {
        for (double factor : new double[] {0.25, 1, 4}) {
          String sizeMib = String.valueOf(factor * stock.l2Bytes() / (1 << 20));
          cases.add(new Case((Compiled.Ready) each, stock.with(Map.of("l2.size_mib", sizeMib))));
        }
      }
    }
    // Samples come first, as the cache would serve a whole trace in their place.
    List<Path> samples = Parallel.map(cases, Case::sample);
    Parallel.map(
        cases.stream().filter(each -> cases.indexOf(each) % 3 == 0).toList(),
        each -> each.trace(Sampling.EXACT));
    System.out.println("workload, GPU, L2 MiB, sampled fraction, % off: addresses, time, DRAM");
    Parallel.map(cases, each -> compare(each, samples.get(cases.indexOf(each))));
  }

  private static Case compare(Case each, Path sample) {
    String line =
        each.compiled.variant().workload()
            + " "
            + each.gpu.name()
            + " "
            + (each.gpu.l2Bytes() >> 20);
    Path exact = each.trace(Sampling.EXACT);
    if (sample.equals(exact)) {
      System.out.println(line + " whole");
      return each;
    }
    LaunchResult.Ran part = each.replay(sample);
    LaunchResult.Ran whole = each.replay(exact);
    double addresses =
        Stream.of(
                Counter.GLOBAL_LOAD_REQUESTS,
                Counter.GLOBAL_LOAD_SECTORS,
                Counter.GLOBAL_STORE_SECTORS,
                Counter.SHARED_WAVEFRONTS)
            .mapToDouble(
                counter -> Math.abs(offPct(part.total().get(counter), whole.total().get(counter))))
            .max()
            .orElseThrow();
    System.out.println(
        String.format(
            Locale.ROOT,
            "%s %.2f %.1f %+.1f %+.1f",
            line,
            part.sampledFraction(),
            addresses,
            offPct(part.timeNs(), whole.timeNs()),
            offPct(dramSectors(part), dramSectors(whole))));
    return each;
  }

  private static long dramSectors(LaunchResult.Ran ran) {
    return ran.total().get(Counter.DRAM_READ_SECTORS) + ran.total().get(Counter.DRAM_WRITE_SECTORS);
  }

  private static double offPct(double value, double exact) {
    return value == exact ? 0 : 100 * (value / exact - 1);
  }
}
