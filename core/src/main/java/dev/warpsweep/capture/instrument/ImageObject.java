package dev.warpsweep.capture.instrument;

import dev.warpsweep.BadInputException;
import dev.warpsweep.workload.Allocation;
import dev.warpsweep.workload.ElementType;
import java.util.Arrays;
import jcuda.driver.CUDA_ARRAY3D_DESCRIPTOR;
import jcuda.driver.CUDA_RESOURCE_DESC;
import jcuda.driver.CUDA_TEXTURE_DESC;
import jcuda.driver.CUarray;
import jcuda.driver.CUarray_format;
import jcuda.driver.CUresourcetype;
import jcuda.driver.CUsurfObject;
import jcuda.driver.CUtexObject;
import jcuda.driver.JCudaDriver;

/** A new CUDA array with the texture or surface object through which kernels reach it. */
public final class ImageObject implements AutoCloseable {
  private final Gpu gpu;
  private final Allocation.Image image;
  private final ElementType type;
  private final CUDA_RESOURCE_DESC resource = new CUDA_RESOURCE_DESC();
  private final CUarray array = new CUarray();
  private final CUtexObject texture = new CUtexObject();
  private final CUsurfObject surface = new CUsurfObject();

  public ImageObject(Gpu gpu, Allocation.Image image, ElementType type) {
    this.gpu = gpu;
    this.image = image;
    this.type = type;
    CUDA_ARRAY3D_DESCRIPTOR shape = new CUDA_ARRAY3D_DESCRIPTOR();
    shape.Width = image.extent().x();
    shape.Height = image.dimensions() > 1 ? image.extent().y() : 0;
    shape.Depth = image.dimensions() > 2 ? image.extent().z() : 0;
    shape.Format = formatOf(type);
    shape.NumChannels = image.channels();
    shape.Flags = image.surface() ? JCudaDriver.CUDA_ARRAY3D_SURFACE_LDST : 0;
    gpu.call(() -> JCudaDriver.cuArray3DCreate(array, shape));
    resource.resType = CUresourcetype.CU_RESOURCE_TYPE_ARRAY;
    resource.array_hArray = array;
    CUDA_TEXTURE_DESC sampling = new CUDA_TEXTURE_DESC();
    Arrays.fill(sampling.addressMode, image.address().ordinal());
    sampling.filterMode = image.filter().ordinal();
    sampling.flags =
        (type.isFloat() ? 0 : JCudaDriver.CU_TRSF_READ_AS_INTEGER)
            | (image.normalized() ? JCudaDriver.CU_TRSF_NORMALIZED_COORDINATES : 0);
    gpu.call(
        () ->
            image.surface()
                ? JCudaDriver.cuSurfObjectCreate(surface, resource)
                : JCudaDriver.cuTexObjectCreate(texture, resource, sampling, null));
  }

  public DeviceImage view() {
    return new DeviceImage(gpu, image, type, resource);
  }

  /** What a kernel is passed. */
  public long handle() {
    return Gpu.handleOf(image.surface() ? surface : texture);
  }

  @Override
  public void close() {
    gpu.call(
        () ->
            image.surface()
                ? JCudaDriver.cuSurfObjectDestroy(surface)
                : JCudaDriver.cuTexObjectDestroy(texture));
    gpu.call(() -> JCudaDriver.cuArrayDestroy(array));
  }

  private static int formatOf(ElementType type) {
    return switch (type) {
      case INT8 -> CUarray_format.CU_AD_FORMAT_SIGNED_INT8;
      case UINT8, FLOAT8_E4M3, FLOAT8_E5M2 -> CUarray_format.CU_AD_FORMAT_UNSIGNED_INT8;
      case INT16 -> CUarray_format.CU_AD_FORMAT_SIGNED_INT16;
      case UINT16, BFLOAT16 -> CUarray_format.CU_AD_FORMAT_UNSIGNED_INT16;
      case INT32 -> CUarray_format.CU_AD_FORMAT_SIGNED_INT32;
      case UINT32 -> CUarray_format.CU_AD_FORMAT_UNSIGNED_INT32;
      case FLOAT16 -> CUarray_format.CU_AD_FORMAT_HALF;
      case FLOAT32 -> CUarray_format.CU_AD_FORMAT_FLOAT;
      case INT64, UINT64, FLOAT64 ->
          throw new BadInputException(
              "found a texture of 64-bit elements, expected at most 32 bits");
    };
  }
}
