package dev.warpsweep.api;

import dev.warpsweep.BadInputException;
import dev.warpsweep.capture.instrument.DeviceImage;
import dev.warpsweep.capture.instrument.Gpu;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.workload.Allocation;
import dev.warpsweep.workload.ElementType;
import java.util.Objects;
import jcuda.driver.CUDA_ARRAY3D_DESCRIPTOR;
import jcuda.driver.CUDA_RESOURCE_DESC;
import jcuda.driver.CUDA_TEXTURE_DESC;
import jcuda.driver.CUarray_format;
import jcuda.driver.CUresourcetype;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** Reads the driver's descriptions of textures and surfaces. */
final class Images {
  private Images() {}

  /** {@code sampling} is null for a surface. */
  static DeviceImage describe(
      Gpu gpu, CUDA_RESOURCE_DESC resource, @Nullable CUDA_TEXTURE_DESC sampling) {
    CUDA_ARRAY3D_DESCRIPTOR shape = shapeOf(gpu, resource);
    CUDA_TEXTURE_DESC how = Objects.requireNonNullElseGet(sampling, CUDA_TEXTURE_DESC::new);
    Allocation.Image image =
        new Allocation.Image(
            shape.Depth > 0 ? 3 : shape.Height > 0 ? 2 : 1,
            new Dim3(
                (int) shape.Width, (int) Math.max(1, shape.Height), (int) Math.max(1, shape.Depth)),
            shape.NumChannels,
            sampling == null,
            Allocation.Filter.values()[how.filterMode],
            Allocation.Address.values()[how.addressMode[0]],
            (how.flags & JCudaDriver.CU_TRSF_NORMALIZED_COORDINATES) != 0);
    return new DeviceImage(gpu, image, typeOf(shape), resource);
  }

  private static CUDA_ARRAY3D_DESCRIPTOR shapeOf(Gpu gpu, CUDA_RESOURCE_DESC resource) {
    CUDA_ARRAY3D_DESCRIPTOR shape = new CUDA_ARRAY3D_DESCRIPTOR();
    switch (resource.resType) {
      case CUresourcetype.CU_RESOURCE_TYPE_ARRAY ->
          gpu.call(() -> JCudaDriver.cuArray3DGetDescriptor(shape, resource.array_hArray));
      case CUresourcetype.CU_RESOURCE_TYPE_LINEAR -> {
        shape.Format = resource.linear_format;
        shape.NumChannels = resource.linear_numChannels;
        shape.Width = resource.linear_sizeInBytes / shape.NumChannels / typeOf(shape).bytes();
      }
      case CUresourcetype.CU_RESOURCE_TYPE_PITCH2D -> {
        shape.Format = resource.pitch2D_format;
        shape.NumChannels = resource.pitch2D_numChannels;
        shape.Width = resource.pitch2D_width;
        shape.Height = resource.pitch2D_height;
      }
      default -> throw new BadInputException("warpsweep cannot trace mipmapped textures");
    }
    return shape;
  }

  private static ElementType typeOf(CUDA_ARRAY3D_DESCRIPTOR shape) {
    return switch (shape.Format) {
      case CUarray_format.CU_AD_FORMAT_SIGNED_INT8 -> ElementType.INT8;
      case CUarray_format.CU_AD_FORMAT_UNSIGNED_INT8 -> ElementType.UINT8;
      case CUarray_format.CU_AD_FORMAT_SIGNED_INT16 -> ElementType.INT16;
      case CUarray_format.CU_AD_FORMAT_UNSIGNED_INT16 -> ElementType.UINT16;
      case CUarray_format.CU_AD_FORMAT_SIGNED_INT32 -> ElementType.INT32;
      case CUarray_format.CU_AD_FORMAT_UNSIGNED_INT32 -> ElementType.UINT32;
      case CUarray_format.CU_AD_FORMAT_HALF -> ElementType.FLOAT16;
      default -> ElementType.FLOAT32;
    };
  }
}
