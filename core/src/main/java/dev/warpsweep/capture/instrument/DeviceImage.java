package dev.warpsweep.capture.instrument;

import dev.warpsweep.workload.Allocation;
import jcuda.driver.CUDA_MEMCPY3D;
import jcuda.driver.CUarray;
import jcuda.driver.CUmemorytype;
import jcuda.driver.JCudaDriver;

/** A texture or surface on the GPU: how it is read, and the CUDA array that holds its texels. */
public record DeviceImage(Gpu gpu, Allocation.Image image, int texelBytes, CUarray array) {
  /** Takes its texels from plain device memory. */
  public void copyFrom(long address) {
    CUDA_MEMCPY3D copy = wholeArray();
    copy.srcMemoryType = CUmemorytype.CU_MEMORYTYPE_DEVICE;
    copy.srcDevice = Gpu.pointer(address);
    copy.dstMemoryType = CUmemorytype.CU_MEMORYTYPE_ARRAY;
    copy.dstArray = array;
    gpu.call(() -> JCudaDriver.cuMemcpy3D(copy));
  }

  public void copyTo(long address) {
    CUDA_MEMCPY3D copy = wholeArray();
    copy.srcMemoryType = CUmemorytype.CU_MEMORYTYPE_ARRAY;
    copy.srcArray = array;
    copy.dstMemoryType = CUmemorytype.CU_MEMORYTYPE_DEVICE;
    copy.dstDevice = Gpu.pointer(address);
    gpu.call(() -> JCudaDriver.cuMemcpy3D(copy));
  }

  private CUDA_MEMCPY3D wholeArray() {
    CUDA_MEMCPY3D copy = new CUDA_MEMCPY3D();
    copy.WidthInBytes = (long) image.extent().x() * texelBytes;
    copy.Height = image.extent().y();
    copy.Depth = image.extent().z();
    copy.srcPitch = copy.WidthInBytes;
    copy.dstPitch = copy.WidthInBytes;
    copy.srcHeight = copy.Height;
    copy.dstHeight = copy.Height;
    return copy;
  }
}
