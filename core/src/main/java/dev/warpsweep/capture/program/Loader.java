package dev.warpsweep.capture.program;

import dev.warpsweep.BadInputException;
import dev.warpsweep.isa.cubin.CubinFile;
import dev.warpsweep.isa.cubin.CubinKernel;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Generic;
import dev.warpsweep.workload.Allocation;
import dev.warpsweep.workload.ElementType;
import dev.warpsweep.workload.Fill;
import dev.warpsweep.workload.KernelCall;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Does for an executed program what the driver does for one on a GPU: it fills its memory. */
public final class Loader {
  private static final int BANKS = 5;

  /** The stack pointer that a kernel starts with. */
  public static final int STACK_TOP = 0xfffdc0;

  /** Where in the reserved shared memory cooperative groups keep their scratch. */
  private static final int SCRATCH_OFFSET = 0x40;

  // The types of relocation: an address in its own space or a generic one, of 32 or 64 bits.
  private static final int ADDRESS_32 = 1;
  private static final int ADDRESS_64 = 2;
  private static final int GENERIC_32 = 3;
  private static final int GENERIC_64 = 4;
  private static final int FUNCTION_64 = 35;

  private final Program program;
  private final CubinFile cubin;
  private final Map<String, ByteBuffer> sections = new HashMap<>();

  public Loader(Program program) {
    this.program = program;
    cubin = program.module().cubin();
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
    program
        .globals()
        .keySet()
        .forEach(symbol -> place(placements, (offset, out) -> initialise(symbol, offset, out)));
    while (placements.size() < program.buffers().size()) {
      boolean constants = program.buffers().get(placements.size()).name().equals(Program.CONSTANTS);
      place(
          placements,
          (offset, out) ->
              copy(section(".nv.constant3"), offset, constants ? out.remaining() : 0, out));
    }
    return placements;
  }

  /** The global address at which a kernel sees its constant bank 0; 0 if none looks there. */
  public long parameterBankAddress() {
    return program.baseOf(Program.PARAMETERS);
  }

  public ConstantBanks banks(MachineKernel kernel, KernelCall call, int sms) {
    CubinKernel entry = kernel.entry();
    List<ByteBuffer> banks = new ArrayList<>();
    for (int bank = 0; bank < BANKS; bank++) {
      ByteBuffer own = section(".nv.constant" + bank + "." + entry.name());
      banks.add(own.capacity() > 0 ? own : section(".nv.constant" + bank));
    }
    ByteBuffer first = littleEndian(banks.get(0).array().clone());
    banks.set(ConstantBanks.PARAMETERS, first);
    for (int at = 0; at < call.arguments().size(); at++) {
      first.put(
          entry.parameterBase() + entry.parameters().get(at).offset(),
          call.arguments().get(at).bytes(this::handleOf));
    }
    BitSet known = new BitSet();
    for (DriverWord word : DriverWord.values()) {
      int offset = word.offsetOn(cubin.generation());
      int[] values = offset < 0 ? new int[0] : valuesOf(word, kernel, call, sms);
      for (int value : values) {
        first.putInt(offset, value);
        known.set(offset, offset + Integer.BYTES);
        offset += Integer.BYTES;
      }
    }
    return new ConstantBanks(banks, known, entry.parameterBase());
  }

  /** The address of a variable or a function of the module, as code names it. */
  public OptionalLong addressOf(String name) {
    if (program.module().addresses().isCode(name)) {
      return OptionalLong.of(program.module().addresses().of(name));
    }
    return cubin.symbols().stream()
        .filter(symbol -> symbol.name().equals(name))
        .mapToLong(symbol -> addressOf(symbol, false))
        .findFirst();
  }

  private int[] valuesOf(DriverWord word, MachineKernel kernel, KernelCall call, int sms) {
    long barrier = call.cooperative() ? program.baseOf(Program.GRID_BARRIER) : 0;
    return switch (word) {
      case BLOCK -> new int[] {call.block().x(), call.block().y(), call.block().z()};
      case GRID -> new int[] {call.grid().x(), call.grid().y(), call.grid().z()};
      case SHARED_WINDOW -> words(Generic.SHARED_WINDOW);
      case LOCAL_WINDOW -> words(Generic.LOCAL_WINDOW);
      case STACK_POINTER -> new int[] {STACK_TOP};
      case DYNAMIC_SHARED_BYTES -> new int[] {call.sharedBytes()};
      case OWN_ADDRESS -> words(parameterBankAddress());
      case PARAMETER_ADDRESS -> words(parameterBankAddress() + kernel.entry().parameterBase());
      case CONSTANTS_ADDRESS -> words(program.baseOf(Program.CONSTANTS));
      case GRID_BARRIER -> new int[] {words(barrier)[1], words(barrier)[0]};
      case SMS -> new int[] {sms};
      case RESERVED_SHARED -> new int[] {SCRATCH_OFFSET};
      case DESCRIPTOR -> words(0);
    };
  }

  private long handleOf(int buffer) {
    Buffer own = program.buffers().get(buffer);
    return own.texture() == null ? own.base() : buffer + 1;
  }

  private void place(List<Placement> placements, Placement.Contents contents) {
    Buffer buffer = program.buffers().get(placements.size());
    placements.add(
        new Placement(buffer, placements.size(), buffer.base(), contents, null, ElementType.UINT8));
  }

  private void initialise(CubinFile.Symbol variable, long offset, ByteBuffer out) {
    copy(section(variable.section()), variable.offset() + offset, out.remaining(), out);
    Allocation filled = program.fills().get(variable);
    if (filled != null) {
      fill(filled, offset, out);
    }
  }

  /** A section's data, with addresses put in and with what the workload gives its constants. */
  private ByteBuffer section(String name) {
    return sections.computeIfAbsent(
        name,
        unused -> {
          CubinFile.Section section = cubin.section(name);
          ByteBuffer data = littleEndian(section.data().clone());
          section.relocations().forEach(relocation -> relocate(relocation, data));
          program
              .fills()
              .forEach(
                  (variable, filled) -> {
                    if (variable.isConstantVariable() && variable.section().equals(name)) {
                      fill(filled, 0, data.slice((int) variable.offset(), (int) variable.bytes()));
                    }
                  });
          return data;
        });
  }

  private void relocate(CubinFile.Relocation relocation, ByteBuffer data) {
    int type = relocation.type();
    long address =
        addressOf(relocation.symbol(), type == GENERIC_32 || type == GENERIC_64)
            + relocation.addend();
    switch (type) {
      case ADDRESS_32, GENERIC_32 -> data.putInt(relocation.offset(), (int) address);
      case ADDRESS_64, GENERIC_64, FUNCTION_64 -> data.putLong(relocation.offset(), address);
      default ->
          throw new BadInputException(
              "the cubin refers to '%s' by a relocation of type %d, which warpsweep does not know"
                  .formatted(relocation.symbol().name(), type));
    }
  }

  private long addressOf(CubinFile.Symbol symbol, boolean generic) {
    Integer buffer = program.globals().get(symbol);
    CodeAddresses code = program.module().addresses();
    if (buffer != null) {
      return program.buffers().get(buffer).base();
    } else if (code.isCode(symbol.name())) {
      return code.of(symbol.name());
    }
    return symbol.offset()
        + (generic && symbol.isConstantVariable() ? program.baseOf(Program.CONSTANTS) : 0);
  }

  private static void fill(Allocation allocation, long offset, ByteBuffer out) {
    int elementBytes = allocation.type().bytes();
    long bytes = Math.min(out.remaining(), allocation.bytes() - offset);
    if (bytes > 0) {
      allocation.write(offset / elementBytes, (int) bytes / elementBytes, out);
    }
  }

  private static void copy(ByteBuffer from, long offset, int bytes, ByteBuffer out) {
    if (offset < from.capacity()) {
      out.put(0, from, (int) offset, (int) Math.min(bytes, from.capacity() - offset));
    }
  }

  private static int[] words(long address) {
    return new int[] {(int) address, (int) (address >> Integer.SIZE)};
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
