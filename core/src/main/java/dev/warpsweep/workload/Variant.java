package dev.warpsweep.workload;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One combination of a workload's parameter values, with every expression worked out. Equal
 * variants have equal {@link #toString}s, which cover all that they hold.
 *
 * @param name such as {@code BX=32;BY=8}, or {@code default}
 * @param params every parameter's value as written, in file order; a list of kernels is the
 *     parameter {@code kernel}
 * @param group the workload's name unless it gives one
 * @param buffers the buffers, textures and surfaces that the launches share
 * @param constants module variables, {@code __constant__} or {@code __device__}, to fill by name
 */
public record Variant(
    String workload,
    String name,
    Map<String, String> params,
    List<String> swept,
    List<String> problem,
    String group,
    Source source,
    List<Allocation> buffers,
    List<Allocation> constants,
    List<KernelCall> launches)
    implements Serializable {

  /**
   * What to compile, and how. Paths are absolute.
   *
   * @param defines macros, to be defined after CUDA's own headers
   * @param maxRegisters 0 leaves it to the compiler
   */
  public record Source(
      String path,
      Map<String, String> defines,
      List<String> include,
      List<String> flags,
      int maxRegisters)
      implements Serializable {
    public boolean isPtx() {
      return path.toLowerCase(Locale.ROOT).endsWith(".ptx");
    }

    /** Whether it is Python with Triton kernels, whose constexprs and options the macros set. */
    public boolean isTriton() {
      return isTriton(path);
    }

    public static boolean isTriton(String path) {
      return path.toLowerCase(Locale.ROOT).endsWith(".py");
    }

    /** Whether it is machine code already, with nothing to compile. */
    public boolean isCubin() {
      return path.toLowerCase(Locale.ROOT).endsWith(".cubin");
    }
  }

  /** The files that its buffers and constants are filled from. */
  public List<String> dataFiles() {
    return Stream.concat(buffers.stream(), constants.stream())
        .flatMap(
            each -> each.fill() instanceof Fill.File file ? Stream.of(file.path()) : Stream.empty())
        .distinct()
        .toList();
  }

  /** The same variant with its {@link #dataFiles} in other places. */
  public Variant withDataFiles(UnaryOperator<String> moved) {
    UnaryOperator<List<Allocation>> all =
        some -> some.stream().map(each -> each.withDataFile(moved)).toList();
    return new Variant(
        workload,
        name,
        params,
        swept,
        problem,
        group,
        source,
        all.apply(buffers),
        all.apply(constants),
        launches);
  }

  /** The same variant with one launch in place of its own. */
  public Variant withOnly(KernelCall launch) {
    return with(buffers, List.of(launch));
  }

  public Variant with(List<Allocation> otherBuffers, List<KernelCall> otherLaunches) {
    return new Variant(
        workload,
        name,
        params,
        swept,
        problem,
        group,
        source,
        otherBuffers,
        constants,
        otherLaunches);
  }

  /** Why it cannot launch on any GPU, if so. */
  public Optional<String> flaw() {
    return launches.stream().flatMap(launch -> launch.flaw().stream()).findFirst();
  }
}
