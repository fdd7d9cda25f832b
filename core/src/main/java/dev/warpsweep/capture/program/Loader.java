package dev.warpsweep.capture.program;

import dev.warpsweep.isa.cubin.CubinFile;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.workload.Allocation;
import dev.warpsweep.workload.Argument;
import dev.warpsweep.workload.ElementType;
import dev.warpsweep.workload.Fill;
import dev.warpsweep.workload.KernelCall;
import dev.warpsweep.workload.TensorMapArgument;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;

/** Does for an executed program what the driver does for one on a GPU: it fills its memory. */
public final class Loader {

  /** The stack pointer that a kernel starts with. */
  public static final int STACK_TOP = 0xfffdc0;

  private final Program program;
  private final Linker linker;

  public Loader(Program program) {
    this.program = program;
    linker =
        new Linker(
            program.module(),
            program.moduleBuffers(),
            symbol -> handleOf(Objects.requireNonNull(program.globals().get(symbol))),
            (symbol, bytes) -> fillVariable(symbol, 0, bytes));
  }

  /** Every buffer at its address in the trace. A texture's object is its index plus one. */
  public List<Placement> placements() {
    List<Placement> placements = new ArrayList<>();
    for (Allocation allocation : program.variant().buffers()) {
      int index = placements.size();
      placements.add(
          new Placement(
              program.buffers().get(index),
              index,
              handleOf(index),
              allocation.fill() instanceof Fill.Zeros
                  ? (offset, out) -> {}
                  : (offset, out) -> fill(allocation, offset, out),
              allocation.image(),
              allocation.type()));
    }
    if (!program.mapsByPointer().isEmpty()) {
      int index = placements.size();
      placements.add(
          new Placement(
              program.buffers().get(index),
              index,
              handleOf(index),
              this::fillMaps,
              null,
              ElementType.UINT8));
    }
    program
        .globals()
        .forEach(
            (symbol, index) ->
                placements.add(
                    new Placement(
                        program.buffers().get(index),
                        index,
                        handleOf(index),
                        (offset, out) -> initialise(symbol, offset, out),
                        null,
                        ElementType.UINT8)));
    placements.addAll(linker.driversPlacements((offset, out) -> {}));
    return placements;
  }

  /** The global address at which a kernel sees its constant bank 0; 0 if none looks there. */
  public long parameterBankAddress() {
    return linker.parameterBankAddress();
  }

  public ConstantBanks banks(MachineKernel kernel, KernelCall call, int sms) {
    List<byte[]> arguments = new ArrayList<>();
    for (Argument argument : call.arguments()) {
      boolean byValue =
          argument.size() == kernel.entry().parameters().get(arguments.size()).bytes();
      arguments.add(byValue ? bytesOf(argument) : pointerTo(argument));
    }
    return linker.banks(kernel, call, arguments, sms);
  }

  /** The address of a variable or a function of the module, as code names it. */
  public OptionalLong addressOf(String name) {
    return linker.addressOf(name);
  }

  private byte[] bytesOf(Argument argument) {
    ByteBuffer bytes = ByteBuffer.wrap(argument.bytes(this::handleOf));
    for (Argument.Part part : argument.parts()) {
      if (part instanceof Argument.Tensor tensor) {
        bytes
            .position(tensor.offset())
            .order(ByteOrder.LITTLE_ENDIAN)
            .asIntBuffer()
            .put(TensorMapBits.encode(tensor.map(), handleOf(tensor.buffer())));
      }
    }
    return bytes.array();
  }

  private byte[] pointerTo(Argument map) {
    long address =
        handleOf(program.variant().buffers().size())
            + (long) program.mapsByPointer().indexOf(map) * map.size();
    return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(address).array();
  }

  private void fillMaps(long offset, ByteBuffer out) {
    for (int map = (int) (offset / TensorMapArgument.BYTES); out.hasRemaining(); map++) {
      out.put(bytesOf(program.mapsByPointer().get(map)));
    }
  }

  private long handleOf(int buffer) {
    Buffer own = program.buffers().get(buffer);
    return own.texture() == null ? own.base() : buffer + 1;
  }

  private void initialise(CubinFile.Symbol variable, long offset, ByteBuffer out) {
    linker.read(variable.section(), variable.offset() + offset, out);
    fillVariable(variable, offset, out);
  }

  private void fillVariable(CubinFile.Symbol variable, long offset, ByteBuffer out) {
    Allocation filled = program.fills().get(variable);
    if (filled != null) {
      fill(filled, offset, out);
    }
  }

  private static void fill(Allocation allocation, long offset, ByteBuffer out) {
    int elementBytes = allocation.type().bytes();
    long bytes = Math.min(out.remaining(), allocation.bytes() - offset);
    if (bytes > 0) {
      allocation.write(offset / elementBytes, (int) bytes / elementBytes, out);
    }
  }
}
