package dev.warpsweep.compile;

import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.io.files.TempFolder;
import dev.warpsweep.isa.ptx.PtxModule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/**
 * An assembled module.
 *
 * @param report what {@code ptxas -v} said
 */
public record Cubin(byte[] image, String report) {
  /**
   * Runs ptxas.
   *
   * @throws CompileException if it refuses the text
   */
  public static Cubin assemble(String ptx, List<String> options) {
    return build(Tool.PTXAS, "kernel.ptx", ptx, options, List.of("-v"));
  }

  /** Runs nvcc on CUDA source that includes none of the user's files. */
  public static Cubin compile(String source, String target) {
    return build(Tool.NVCC, "kernel.cu", source, List.of("-arch=" + target), List.of("-cubin"));
  }

  /** Only nvcc knows what its options, such as {@code --fmad=false}, mean for ptxas. */
  static Cubin assemble(String ptx, CompilationUnit unit, String arch) {
    return unit.source().flags().isEmpty()
        ? assemble(ptx, unit.options(arch))
        : build(Tool.NVCC, "kernel.ptx", ptx, unit.options(arch), List.of("-cubin", "-Xptxas=-v"));
  }

  private static Cubin build(
      Tool tool, String file, String text, List<String> options, List<String> mode) {
    try (TempFolder work = TempFolder.create()) {
      LocalStore.write(work.file(file), text);
      List<String> arguments = new ArrayList<>(options);
      arguments.addAll(mode);
      arguments.addAll(List.of(file, "-o", "kernel.cubin"));
      String report = tool.run(work.path(), arguments);
      return new Cubin(Files.readAllBytes(work.file("kernel.cubin")), report);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The target to assemble for: PTX that uses a GPU's own features says so, as in sm_90a. */
  public static String archFor(PtxModule module, String target) {
    return module.target().matches(target + "[af]") ? module.target() : target;
  }

  /** The number in a target: 90 for {@code sm_90a}. */
  public static int generation(String target) {
    return Integer.parseInt("0" + target.replaceAll("\\D", ""));
  }

  /** Runs nvdisasm. */
  public MachineCode disassemble() {
    return MachineCode.of(image, listing());
  }

  String listing() {
    return listing("-gp");
  }

  /** The listing with the lines of the source, for a cubin that comes without PTX. */
  String listingWithSourceLines() {
    return listing("-gi");
  }

  private String listing(String lines) {
    try (TempFolder work = TempFolder.create()) {
      LocalStore.write(work.file("kernel.cubin"), image);
      return Tool.NVDISASM.run(work.path(), List.of(lines, "-c", "-hex", "kernel.cubin"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
