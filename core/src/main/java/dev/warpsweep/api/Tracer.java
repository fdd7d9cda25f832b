package dev.warpsweep.api;

import dev.warpsweep.BadInputException;
import dev.warpsweep.capture.instrument.Gpu;
import dev.warpsweep.capture.program.MachineKernel;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.workload.KernelCall;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jcuda.Pointer;
import jcuda.driver.CUDA_RESOURCE_DESC;
import jcuda.driver.CUDA_RESOURCE_VIEW_DESC;
import jcuda.driver.CUDA_TEXTURE_DESC;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUfunction_attribute;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.CUsurfObject;
import jcuda.driver.CUtexObject;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/**
 * Traces the launches of a JCuda program on its real data. Its methods stand in for those of {@link
 * JCudaDriver} with the same names; all other calls go to the driver as before.
 *
 * <pre>{@code
 * try (Tracer tracer = new Tracer(Path.of("trace"))) {
 *   tracer.cuModuleLoad(module, "kernels.ptx");
 *   tracer.cuModuleGetFunction(function, module, "saxpy");
 *   tracer.cuMemAlloc(x, bytes);
 *   tracer.cuMemcpyHtoD(x, Pointer.to(values), bytes);
 *   tracer.cuLaunchKernel(function, blocks, 1, 1, 256, 1, 1, 0, null, parameters, null);
 * }
 * }</pre>
 *
 * <p>A call that fails throws, and a launch returns once it has finished. One thread may use a
 * tracer at a time.
 */
public final class Tracer implements AutoCloseable {
  private static final int SUCCESS = CUresult.CUDA_SUCCESS;

  private final Gpu gpu = Gpu.current();
  private final ProgramMemory memory = new ProgramMemory();
  private final Map<CUmodule, ProgramModule> modules = new HashMap<>();
  private final Map<CUfunction, Entry> functions = new HashMap<>();
  private final ProgramTrace trace;

  private record Entry(ProgramModule module, MachineKernel kernel) {}

  /** Traces the current context into a folder, after which the workload is named. */
  public Tracer(Path folder) {
    this(folder, String.valueOf(folder.toAbsolutePath().normalize().getFileName()), Map.of());
  }

  /** The same for one variant of a workload, which a sweep will rank against the others. */
  public Tracer(Path folder, String workload, Map<String, ?> params) {
    trace = new ProgramTrace(gpu, folder, workload, params);
  }

  /** Loads a PTX file. Compile it with {@code -lineinfo} to get costs by line of CUDA source. */
  public int cuModuleLoad(CUmodule module, String ptxFile) {
    try {
      Path file = Path.of(ptxFile);
      return load(
          module,
          new String(Files.readAllBytes(file), StandardCharsets.UTF_8),
          String.valueOf(file.getFileName()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int cuModuleLoadData(CUmodule module, String ptx) {
    return load(module, ptx, "module" + modules.size() + ".ptx");
  }

  public int cuModuleLoadData(CUmodule module, byte[] ptx) {
    return cuModuleLoadData(module, new String(ptx, StandardCharsets.UTF_8));
  }

  /** The name need not be mangled. */
  public int cuModuleGetFunction(CUfunction function, CUmodule module, String name) {
    ProgramModule owner = known(modules, module, "module", "cuModuleLoad");
    MachineKernel kernel = owner.machine().kernel(owner.machine().entry(name));
    gpu.call(() -> JCudaDriver.cuModuleGetFunction(function, module, kernel.entry().name()));
    functions.put(function, new Entry(owner, kernel));
    return SUCCESS;
  }

  public int cuMemAlloc(CUdeviceptr pointer, long bytes) {
    gpu.call(() -> JCudaDriver.cuMemAlloc(pointer, bytes));
    memory.add(Gpu.addressOf(pointer), bytes, Buffer.Memory.DEVICE);
    return SUCCESS;
  }

  public int cuMemAllocPitch(
      CUdeviceptr pointer, long[] pitch, long widthBytes, long height, int elementBytes) {
    gpu.call(() -> JCudaDriver.cuMemAllocPitch(pointer, pitch, widthBytes, height, elementBytes));
    memory.add(Gpu.addressOf(pointer), pitch[0] * height, Buffer.Memory.DEVICE);
    return SUCCESS;
  }

  public int cuMemAllocManaged(CUdeviceptr pointer, long bytes, int flags) {
    gpu.call(() -> JCudaDriver.cuMemAllocManaged(pointer, bytes, flags));
    memory.add(Gpu.addressOf(pointer), bytes, Buffer.Memory.MANAGED);
    return SUCCESS;
  }

  /** Makes the pinned allocation around {@code host} a mapped buffer. */
  public int cuMemHostGetDevicePointer(CUdeviceptr pointer, Pointer host, int flags) {
    CUdeviceptr start = new CUdeviceptr();
    long[] bytes = new long[1];
    gpu.call(() -> JCudaDriver.cuMemHostGetDevicePointer(pointer, host, flags));
    gpu.call(() -> JCudaDriver.cuMemGetAddressRange(start, bytes, pointer));
    memory.add(Gpu.addressOf(start), bytes[0], Buffer.Memory.MAPPED);
    return SUCCESS;
  }

  public int cuMemFree(CUdeviceptr pointer) {
    memory.remove(Gpu.addressOf(pointer));
    gpu.call(() -> JCudaDriver.cuMemFree(pointer));
    return SUCCESS;
  }

  public int cuMemFreeHost(Pointer host) {
    memory.remove(Gpu.addressOf(host));
    gpu.call(() -> JCudaDriver.cuMemFreeHost(host));
    return SUCCESS;
  }

  public int cuTexObjectCreate(
      CUtexObject texture,
      CUDA_RESOURCE_DESC resource,
      CUDA_TEXTURE_DESC sampling,
      @Nullable CUDA_RESOURCE_VIEW_DESC view) {
    gpu.call(() -> JCudaDriver.cuTexObjectCreate(texture, resource, sampling, view));
    memory.addImage(Gpu.handleOf(texture), Images.describe(gpu, resource, sampling));
    return SUCCESS;
  }

  public int cuSurfObjectCreate(CUsurfObject surface, CUDA_RESOURCE_DESC resource) {
    gpu.call(() -> JCudaDriver.cuSurfObjectCreate(surface, resource));
    memory.addImage(Gpu.handleOf(surface), Images.describe(gpu, resource, null));
    return SUCCESS;
  }

  public int cuSurfObjectDestroy(CUsurfObject surface) {
    memory.remove(Gpu.handleOf(surface));
    gpu.call(() -> JCudaDriver.cuSurfObjectDestroy(surface));
    return SUCCESS;
  }

  /** Gives the buffer that holds an address its name in reports. */
  public void name(CUdeviceptr pointer, String name) {
    memory.rename(Gpu.addressOf(pointer), name);
  }

  public int cuMemcpyHtoD(CUdeviceptr to, Pointer from, long bytes) {
    gpu.call(() -> JCudaDriver.cuMemcpyHtoD(to, from, bytes));
    return copied(to, from, bytes, true);
  }

  public int cuMemcpyDtoH(Pointer to, CUdeviceptr from, long bytes) {
    gpu.call(() -> JCudaDriver.cuMemcpyDtoH(to, from, bytes));
    return copied(from, to, bytes, false);
  }

  public int cuMemcpyHtoDAsync(
      CUdeviceptr to, Pointer from, long bytes, @Nullable CUstream stream) {
    gpu.call(() -> JCudaDriver.cuMemcpyHtoDAsync(to, from, bytes, stream));
    return copied(to, from, bytes, true);
  }

  public int cuMemcpyDtoHAsync(
      Pointer to, CUdeviceptr from, long bytes, @Nullable CUstream stream) {
    gpu.call(() -> JCudaDriver.cuMemcpyDtoHAsync(to, from, bytes, stream));
    return copied(from, to, bytes, false);
  }

  /** Waits for all streams, then runs and records the launch. {@code extra} must be null. */
  public int cuLaunchKernel(
      CUfunction function,
      int gridX,
      int gridY,
      int gridZ,
      int blockX,
      int blockY,
      int blockZ,
      int sharedBytes,
      @Nullable CUstream stream,
      @Nullable Pointer parameters,
      @Nullable Pointer extra) {
    Entry entry = known(functions, function, "function", "cuModuleGetFunction");
    if (extra != null) {
      throw new BadInputException(
          "cuLaunchKernel: found 'extra', expected the parameters in 'kernelParams'");
    }
    int[] carveoutPct = new int[1];
    int attribute = CUfunction_attribute.CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT;
    gpu.call(() -> JCudaDriver.cuFuncGetAttribute(carveoutPct, attribute, function));
    Dim3 grid = new Dim3(gridX, gridY, gridZ);
    Dim3 block = new Dim3(blockX, blockY, blockZ);
    KernelCall call =
        new KernelCall(
            entry.kernel.entry().sourceName(), grid, block, sharedBytes, carveoutPct[0], List.of());
    if (call.flaw().isPresent()) {
      throw new BadInputException(call.kernel() + ": " + call.flaw().get());
    }
    gpu.synchronize();
    List<byte[]> values = Parameters.read(gpu, parameters, entry.kernel.entry());
    trace.launch(entry.module, entry.kernel, call, values, memory.live());
    return SUCCESS;
  }

  /** Writes the trace, unless no launch was made or one failed. It needs no context. */
  @Override
  public void close() {
    trace.finish(memory.buffers());
  }

  private int load(CUmodule handle, String ptx, String fileName) {
    modules.put(handle, ProgramModule.load(gpu, handle, ptx, fileName, memory));
    return SUCCESS;
  }

  private int copied(CUdeviceptr device, Pointer host, long bytes, boolean toDevice) {
    memory
        .indexOf(Gpu.addressOf(device))
        .ifPresent(buffer -> trace.copy(buffer, bytes, toDevice, ProgramMemory.isPinned(host)));
    return SUCCESS;
  }

  private static <K, V> V known(Map<K, V> map, K key, String what, String source) {
    V value = map.get(key);
    if (value == null) {
      throw new BadInputException(
          "found a " + what + " that did not come from this tracer's " + source);
    }
    return value;
  }
}
