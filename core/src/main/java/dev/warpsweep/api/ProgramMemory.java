package dev.warpsweep.api;

import dev.warpsweep.BadInputException;
import dev.warpsweep.capture.instrument.DeviceBuffer;
import dev.warpsweep.capture.instrument.DeviceImage;
import dev.warpsweep.capture.program.ModuleBuffers;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.Texture;
import dev.warpsweep.workload.Allocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** The buffers that a traced program has made. One that is freed keeps its place in the trace. */
final class ProgramMemory {
  private final List<Buffer> buffers = new ArrayList<>();
  private final TreeMap<Long, DeviceBuffer> live = new TreeMap<>();

  void add(long address, long bytes, Buffer.Memory memory) {
    if (memory != Buffer.Memory.MAPPED || !live.containsKey(address)) {
      add(
          address,
          new Buffer("buffer" + buffers.size(), Buffer.baseAfter(buffers), bytes, memory, null),
          null);
    }
  }

  void addModule(ModuleBuffers laidOut, List<DeviceBuffer> variables) {
    buffers.addAll(laidOut.all().subList(buffers.size(), laidOut.all().size()));
    variables.forEach(variable -> live.put(variable.address(), variable));
  }

  void addImage(long handle, DeviceImage image) {
    Dim3 extent = image.image().extent();
    boolean linear = image.image().filter() == Allocation.Filter.LINEAR;
    Texture texture =
        new Texture(
            extent.x(), extent.y(), extent.z(), image.texelBytes(), linear, image.isArray());
    long bytes = extent.count() * image.texelBytes();
    add(
        handle,
        new Buffer(
            "texture" + buffers.size(),
            Buffer.baseAfter(buffers),
            bytes,
            Buffer.Memory.DEVICE,
            texture),
        image);
  }

  void remove(long address) {
    live.remove(address);
  }

  void rename(long address, String name) {
    int index =
        indexOf(address)
            .orElseThrow(
                () ->
                    new BadInputException(
                        "'" + name + "' did not come from this tracer's cuMemAlloc"));
    Buffer old = buffers.get(index);
    buffers.set(index, new Buffer(name, old.base(), old.bytes(), old.memory(), old.texture()));
  }

  /** The place in the trace of the buffer that holds an address. */
  OptionalInt indexOf(long address) {
    Map.Entry<Long, DeviceBuffer> below = live.floorEntry(address);
    return below != null
            && below.getValue().image() == null
            && address - below.getKey() < below.getValue().buffer().bytes()
        ? OptionalInt.of(below.getValue().index())
        : OptionalInt.empty();
  }

  List<Buffer> buffers() {
    return List.copyOf(buffers);
  }

  List<DeviceBuffer> live() {
    return live.values().stream()
        .map(
            each ->
                new DeviceBuffer(
                    buffers.get(each.index()), each.index(), each.address(), each.image()))
        .toList();
  }

  /** The driver has flags only for host memory that it has pinned. */
  static boolean isPinned(Pointer host) {
    try {
      return JCudaDriver.cuMemHostGetFlags(new int[1], host) == CUresult.CUDA_SUCCESS;
    } catch (CudaException | IllegalArgumentException pageableOrJavaArray) {
      return false;
    }
  }

  private void add(long address, Buffer buffer, @Nullable DeviceImage image) {
    live.put(address, new DeviceBuffer(buffer, buffers.size(), address, image));
    buffers.add(buffer);
  }
}
