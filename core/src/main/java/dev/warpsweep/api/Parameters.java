package dev.warpsweep.api;

import dev.warpsweep.BadInputException;
import dev.warpsweep.capture.instrument.Gpu;
import dev.warpsweep.capture.instrument.Scratch;
import dev.warpsweep.isa.cubin.CubinKernel;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** Gets at the bytes behind the {@code kernelParams} of a launch. */
final class Parameters {
  private Parameters() {}

  /** JCuda's own copy knows every kind of pointer, so each value takes a trip through the GPU. */
  static List<byte[]> read(Gpu gpu, @Nullable Pointer parameters, CubinKernel entry) {
    List<CubinKernel.Parameter> declared = entry.parameters();
    List<Pointer> given = elementsOf(parameters);
    if (given.size() < declared.size()) {
      throw new BadInputException(
          entry.sourceName()
              + ": found "
              + given.size()
              + " parameters, expected "
              + declared.size());
    }
    List<byte[]> values = new ArrayList<>();
    try (Scratch scratch = new Scratch(gpu)) {
      long place =
          scratch.allocate(
              declared.stream().mapToLong(CubinKernel.Parameter::bytes).max().orElse(0));
      for (CubinKernel.Parameter parameter : declared) {
        Pointer value = given.get(values.size());
        gpu.call(() -> JCudaDriver.cuMemcpyHtoD(Gpu.pointer(place), value, parameter.bytes()));
        values.add(gpu.download(place, parameter.bytes()).array());
      }
    }
    return values;
  }

  /** What {@code Pointer.to(pointers...)} was given, for which JCuda has no accessor. */
  static List<Pointer> elementsOf(@Nullable Pointer list) {
    try {
      Field field = Pointer.class.getDeclaredField("pointers");
      field.setAccessible(true);
      NativePointerObject[] elements =
          list == null ? null : (NativePointerObject[]) field.get(list);
      return elements == null
          ? List.of()
          : Arrays.stream(elements).map(Pointer.class::cast).toList();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this version of JCuda is not supported", e);
    }
  }
}
