package dev.warpsweep.compile;

import dev.warpsweep.io.yaml.Scalars;
import dev.warpsweep.workload.Allocation;
import dev.warpsweep.workload.Argument;
import dev.warpsweep.workload.ElementType;
import dev.warpsweep.workload.KernelCall;
import dev.warpsweep.workload.Variant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Everything that Triton is told about one launch. Its values decide how the code is specialised.
 */
record TritonUnit(Module module, Call call) {
  /** A file as one GPU sees it. {@code capability} is such as 90. */
  record Module(String source, List<String> include, int capability) {}

  record Call(String kernel, Map<String, Object> params, List<Value> arguments) {}

  /**
   * An argument.
   *
   * @param kind {@code scalar}, {@code buffer} or {@code tensor_map}
   * @param block a tensor map's box as Triton lists it, the outermost side first
   */
  record Value(
      String name, String kind, String type, Number value, long elements, List<Integer> block) {}

  /**
   * @throws CompileException if an argument is of a kind that Triton does not take
   */
  static TritonUnit of(Variant variant, KernelCall call, String target) {
    Variant.Source source = variant.source();
    Map<String, Object> params = new TreeMap<>();
    source.defines().forEach((name, text) -> params.put(name, Scalars.typed(text)));
    if (source.maxRegisters() > 0) {
      params.put("maxnreg", source.maxRegisters());
    }
    return new TritonUnit(
        new Module(source.path(), source.include(), Cubin.generation(target)),
        new Call(
            call.kernel(),
            params,
            call.arguments().stream().map(each -> valueOf(each, variant.buffers())).toList()));
  }

  private static Value valueOf(Argument argument, List<Allocation> buffers) {
    String name = argument.name();
    Argument.Part only = argument.parts().size() == 1 ? argument.parts().get(0) : null;
    if (only instanceof Argument.Scalar scalar) {
      return new Value(name, "scalar", scalar.type().toString(), numberOf(scalar), 1, List.of());
    } else if (only instanceof Argument.Reference pointer
        && buffers.get(pointer.buffer()).image() == null) {
      Allocation buffer = buffers.get(pointer.buffer());
      return new Value(name, "buffer", buffer.type().toString(), 0, buffer.count(), List.of());
    } else if (only instanceof Argument.Tensor tensor) {
      Allocation buffer = buffers.get(tensor.buffer());
      List<Integer> block = reversed(tensor.map().box());
      return new Value(name, "tensor_map", buffer.type().toString(), 0, buffer.count(), block);
    }
    throw new CompileException(
        "args: '" + name + "' must be one number, a buffer or a tensor_map for a Triton kernel");
  }

  private static Number numberOf(Argument.Scalar scalar) {
    if (scalar.type() == ElementType.FLOAT32) {
      return Float.intBitsToFloat((int) scalar.bits());
    } else if (scalar.type() == ElementType.FLOAT64) {
      return Double.longBitsToDouble(scalar.bits());
    }
    return scalar.bits();
  }

  static <T> List<T> reversed(List<T> items) {
    List<T> copy = new ArrayList<>(items);
    Collections.reverse(copy);
    return List.copyOf(copy);
  }
}
