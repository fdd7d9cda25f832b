package dev.warpsweep.capture.instrument;

import dev.warpsweep.workload.Allocation;
import dev.warpsweep.workload.ElementType;
import jcuda.driver.CUDA_MEMCPY3D;
import jcuda.driver.CUDA_RESOURCE_DESC;
import jcuda.driver.CUmemorytype;
import jcuda.driver.CUresourcetype;
import jcuda.driver.JCudaDriver;

/** A texture or surface on the GPU: how it is read, and what holds its texels. */
public record DeviceImage(
    Gpu gpu, Allocation.Image image, ElementType type, CUDA_RESOURCE_DESC resource) {
  public int texelBytes() {
    return type.bytes() * image.channels();
  }

  /** Whether its texels are in a CUDA array, and not in a buffer. */
  public boolean isArray() {
    return resource.resType == CUresourcetype.CU_RESOURCE_TYPE_ARRAY;
  }

  /** Gives its array the texels in plain device memory. */
  public void copyFrom(long address) {
    CUDA_MEMCPY3D copy = wholeArray();
    copy.srcMemoryType = CUmemorytype.CU_MEMORYTYPE_DEVICE;
    copy.srcDevice = Gpu.pointer(address);
    copy.dstMemoryType = CUmemorytype.CU_MEMORYTYPE_ARRAY;
    copy.dstArray = resource.array_hArray;
    gpu.call(() -> JCudaDriver.cuMemcpy3D(copy));
  }

  public void copyTo(long address) {
    CUDA_MEMCPY3D copy = wholeArray();
    copy.srcMemoryType =
        isArray() ? CUmemorytype.CU_MEMORYTYPE_ARRAY : CUmemorytype.CU_MEMORYTYPE_DEVICE;
    if (isArray()) {
      copy.srcArray = resource.array_hArray;
    } else if (resource.resType == CUresourcetype.CU_RESOURCE_TYPE_LINEAR) {
      copy.srcDevice = resource.linear_devPtr;
    } else {
      copy.srcDevice = resource.pitch2D_devPtr;
      copy.srcPitch = resource.pitch2D_pitchInBytes;
    }
    copy.dstMemoryType = CUmemorytype.CU_MEMORYTYPE_DEVICE;
    copy.dstDevice = Gpu.pointer(address);
    gpu.call(() -> JCudaDriver.cuMemcpy3D(copy));
  }

  private CUDA_MEMCPY3D wholeArray() {
    CUDA_MEMCPY3D copy = new CUDA_MEMCPY3D();
    copy.WidthInBytes = (long) image.extent().x() * texelBytes();
    copy.Height = image.extent().y();
    copy.Depth = image.extent().z();
    copy.srcPitch = copy.WidthInBytes;
    copy.dstPitch = copy.WidthInBytes;
    copy.srcHeight = copy.Height;
    copy.dstHeight = copy.Height;
    return copy;
  }
}
