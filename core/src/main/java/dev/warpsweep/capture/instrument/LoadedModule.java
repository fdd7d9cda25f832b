package dev.warpsweep.capture.instrument;

import dev.warpsweep.compile.Cubin;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.workload.KernelCall;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUfunction_attribute;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;

/** Machine code on the GPU. */
public final class LoadedModule implements AutoCloseable {
  private final Gpu gpu;
  private final CUmodule module;

  public LoadedModule(Gpu gpu, Cubin cubin) {
    this(gpu, new CUmodule(), cubin.image());
  }

  LoadedModule(Gpu gpu, CUmodule module, byte[] image) {
    this.gpu = gpu;
    this.module = module;
    gpu.call(() -> JCudaDriver.cuModuleLoadData(module, image));
  }

  private CUfunction function(String entry) {
    CUfunction function = new CUfunction();
    gpu.call(() -> JCudaDriver.cuModuleGetFunction(function, module, entry));
    return function;
  }

  public long addressOf(String variable) {
    CUdeviceptr pointer = new CUdeviceptr();
    gpu.call(() -> JCudaDriver.cuModuleGetGlobal(pointer, new long[1], module, variable));
    return Gpu.addressOf(pointer);
  }

  /** Starts a kernel, given the bytes of each parameter, and does not wait for it. */
  public void launch(
      String entry, Dim3 grid, Dim3 block, int sharedBytes, List<byte[]> parameters) {
    launch(
        entry,
        new KernelCall(entry, grid, block, sharedBytes, Launch.DRIVER_CHOOSES, List.of()),
        parameters);
  }

  void launch(String entry, KernelCall call, List<byte[]> parameters) {
    CUfunction function = function(entry);
    int sharedBytes = call.sharedBytes();
    if (sharedBytes > 0) {
      int attribute = CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
      gpu.call(() -> JCudaDriver.cuFuncSetAttribute(function, attribute, sharedBytes));
    }
    Pointer pointers =
        parameters.isEmpty()
            ? null
            : Pointer.to(parameters.stream().map(Pointer::to).toArray(Pointer[]::new));
    Dim3 grid = call.grid();
    Dim3 block = call.block();
    gpu.call(
        () ->
            call.cooperative()
                ? JCudaDriver.cuLaunchCooperativeKernel(
                    function,
                    grid.x(),
                    grid.y(),
                    grid.z(),
                    block.x(),
                    block.y(),
                    block.z(),
                    sharedBytes,
                    null,
                    pointers)
                : JCudaDriver.cuLaunchKernel(
                    function,
                    grid.x(),
                    grid.y(),
                    grid.z(),
                    block.x(),
                    block.y(),
                    block.z(),
                    sharedBytes,
                    null,
                    pointers,
                    null));
  }

  /** A 64-bit parameter. */
  public static byte[] bytesOf(long value) {
    return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(value).array();
  }

  @Override
  public void close() {
    gpu.call(() -> JCudaDriver.cuModuleUnload(module));
  }
}
