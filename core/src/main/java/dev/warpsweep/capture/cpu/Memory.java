package dev.warpsweep.capture.cpu;

import dev.warpsweep.BadInputException;
import dev.warpsweep.capture.instrument.PtxProgram;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.Layout;
import dev.warpsweep.isa.ptx.PtxVariable;
import dev.warpsweep.isa.ptx.StateSpace;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Generic;
import dev.warpsweep.workload.KernelCall;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** All that a kernel can address, by generic address. Requests are checked before data moves. */
final class Memory {
  /** Far more than any GPU has, so that a sweep may try larger ones. */
  private static final int MAX_SHARED_BYTES = 16 << 20;

  private static final VarHandle SHORTS = view(short[].class);
  private static final VarHandle INTS = view(int[].class);
  private static final VarHandle LONGS = view(long[].class);

  final GlobalMemory global;
  final Region shared = new Region(Generic.SHARED_WINDOW, 0);

  /** The stack of the running warp, up to the end of its current frame. */
  final Region local = new Region(Generic.LOCAL_WINDOW, 0);

  private final PtxProgram program;
  private final Region constant = new Region(Generic.CONSTANT_WINDOW, 0);
  private byte[] sharedBytes = {};
  private byte[] constantBytes = {};
  private byte[][] stacks = {};
  private boolean sharedUsed;

  Memory(PtxProgram program, long heldBytes) {
    this.program = program;
    global = new GlobalMemory(program, heldBytes);
  }

  void startLaunch(Kernel kernel, KernelCall call) {
    Layout layout = kernel.layout();
    long bytes =
        call.sharedBytes() == 0
            ? layout.staticSharedBytes()
            : layout.dynamicSharedOffset() + call.sharedBytes();
    if (bytes > MAX_SHARED_BYTES) {
      throw new BadInputException(
          call.kernel()
              + ": found "
              + bytes
              + " bytes of shared memory for a block, expected at most "
              + MAX_SHARED_BYTES);
    }
    shared.bytes = bytes;
    sharedBytes = new byte[Math.toIntExact(bytes)];
    constant.bytes = layout.constantBytes();
    constantBytes = new byte[Math.toIntExact(layout.constantBytes())];
    stacks = new byte[(int) call.block().count()][];
    Arrays.fill(stacks, new byte[0]);
    ByteBuffer bank = ByteBuffer.wrap(constantBytes);
    Stream.concat(
            program.module().variables().stream(),
            kernel.functions().stream().flatMap(f -> f.variables().stream()))
        .filter(variable -> variable.space() == StateSpace.CONST)
        .forEach(
            variable ->
                global.initialise(
                    variable,
                    0,
                    bank.slice((int) layout.offsetOf(variable), (int) variable.bytes())));
    List<PtxVariable> parameters = kernel.entry().parameterVariables();
    for (int i = 0; i < parameters.size(); i++) {
      byte[] value = call.arguments().get(i).bytes(buffer -> program.buffers().get(buffer).base());
      bank.put((int) layout.offsetOf(parameters.get(i)), value);
    }
  }

  /** Clears shared memory, so that a block does not depend on which ran before it. */
  void startBlock() {
    if (sharedUsed) {
      Arrays.fill(sharedBytes, (byte) 0);
      sharedUsed = false;
    }
  }

  Region regionAt(long address) {
    return switch (Generic.spaceOf(address)) {
      case SHARED -> shared;
      case LOCAL -> local;
      case CONSTANT -> constant;
      default -> global.regionAt(address);
    };
  }

  /** Reads 1, 2, 4 or 8 bytes as a signed number. */
  long read(long address, int thread, int bytes) {
    byte[] array = arrayOf(address, thread);
    int index = indexOf(address);
    if (bytes == Integer.BYTES) {
      return (int) INTS.get(array, index);
    }
    return bytes == Long.BYTES
        ? (long) LONGS.get(array, index)
        : bytes == 1 ? array[index] : (short) SHORTS.get(array, index);
  }

  void write(long address, int thread, int bytes, long value) {
    byte[] array =
        address >= Buffer.FIRST_BASE ? global.pageToWrite(address) : arrayOf(address, thread);
    int index = indexOf(address);
    switch (bytes) {
      case 1 -> array[index] = (byte) value;
      case Short.BYTES -> SHORTS.set(array, index, (short) value);
      case Integer.BYTES -> INTS.set(array, index, (int) value);
      default -> LONGS.set(array, index, value);
    }
  }

  private byte[] arrayOf(long address, int thread) {
    if (address >= Buffer.FIRST_BASE) {
      return global.page(address);
    } else if (address >= Generic.CONSTANT_WINDOW) {
      return constantBytes;
    } else if (address < Generic.LOCAL_WINDOW) {
      sharedUsed = true;
      return sharedBytes;
    }
    if (stacks[thread].length < local.bytes) {
      stacks[thread] = Arrays.copyOf(stacks[thread], 2 * (int) local.bytes);
    }
    return stacks[thread];
  }

  private static int indexOf(long address) {
    return (int) (address >= Buffer.FIRST_BASE ? address & GlobalMemory.PAGE_BYTES - 1 : address);
  }

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
  }
}
