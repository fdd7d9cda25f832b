package dev.warpsweep.capture.record;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Digests;
import dev.warpsweep.capture.program.MachineKernel;
import dev.warpsweep.capture.program.MachineModule;
import dev.warpsweep.capture.program.ModuleBuffers;
import dev.warpsweep.compile.Binary;
import dev.warpsweep.isa.cubin.CubinFile;
import dev.warpsweep.isa.cubin.CubinKernel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BiFunction;

/** One process of the program, with the cubins and kernels that it has launched. */
final class RecordedProcess {
  final RecorderLink link;

  /** Whether it is between {@code cudaProfilerStart} and {@code cudaProfilerStop}. */
  boolean profiling;

  private final Path folder;
  private final Map<Long, Image> cubins = new HashMap<>();
  private final Map<List<Long>, Map<String, OptionalLong>> variablesByModule = new HashMap<>();
  private final Map<List<Object>, RecordedKernel> kernels = new HashMap<>();
  private final Map<List<Object>, String> unreadable = new HashMap<>();

  private record Image(Path file, CubinFile cubin) {}

  /** Keeps cubins in {@code folder}, for the disassembler. */
  RecordedProcess(RecorderLink link, Path folder) {
    this.link = link;
    this.folder = folder;
  }

  /**
   * The kernel of the held launch.
   *
   * @param layout lays out the buffers that the executor makes up for a new kernel
   * @throws BadInputException if its code cannot be read
   */
  RecordedKernel kernel(
      HeldLaunch held, BiFunction<MachineModule, MachineKernel, ModuleBuffers> layout) {
    List<Object> key = List.of(held.cubin(), held.module(), held.call().kernel());
    if (unreadable.containsKey(key)) {
      throw new BadInputException(unreadable.get(key));
    }
    try {
      return kernels.computeIfAbsent(key, unused -> load(held, layout));
    } catch (BadInputException flaw) {
      unreadable.put(key, flaw.getMessage());
      throw flaw;
    }
  }

  private RecordedKernel load(
      HeldLaunch held, BiFunction<MachineModule, MachineKernel, ModuleBuffers> layout) {
    if (held.cubin() == 0) {
      throw new BadInputException("the driver did not show which cubin it comes from");
    }
    Image image = cubins.computeIfAbsent(held.cubin(), unused -> fetch());
    CubinKernel entry = image.cubin.kernels().get(held.call().kernel());
    if (entry == null) {
      throw new BadInputException("its cubin has no kernel of its name");
    }
    MachineModule module =
        new MachineModule(Binary.ofKernel(image.file, image.cubin, entry.name()), image.cubin);
    MachineKernel kernel = module.kernel(entry);
    // A handle can come back for another cubin, so both tell a module.
    Map<String, OptionalLong> variables =
        variablesByModule.computeIfAbsent(
            List.of(held.cubin(), held.module()), unused -> new HashMap<>());
    return new RecordedKernel(
        this,
        module,
        kernel,
        layout.apply(module, kernel),
        name -> variables.computeIfAbsent(name, link::variable));
  }

  private Image fetch() {
    byte[] image = link.cubin();
    CubinFile cubin = CubinFile.parse(image, "its module");
    try {
      return new Image(Files.write(folder.resolve(Digests.of(image) + ".cubin"), image), cubin);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
