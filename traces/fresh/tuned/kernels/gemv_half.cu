#include <cuda_fp16.h>

// A half-precision matrix times a vector: a warp for each row, PAIRS half2 values for each load.
struct alignas(4 * PAIRS) Pack {
  __half2_raw pair[PAIRS];
};

extern "C" __global__ void gemv_half(const Pack* __restrict__ matrix, const Pack* __restrict__ vector,
                                     __half* __restrict__ result, int columns) {
  int row = blockIdx.x * blockDim.y + threadIdx.y, packs = columns / (2 * PAIRS);
  float sum = 0;
  for (int i = threadIdx.x; i < packs; i += 32) {
    Pack weights = matrix[(size_t)row * packs + i], inputs = vector[i];
    for (int k = 0; k < PAIRS; k++) {
      float2 product = __half22float2(__hmul2(__half2(weights.pair[k]), __half2(inputs.pair[k])));
      sum += product.x + product.y;
    }
  }
  for (int distance = 16; distance; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
  if (threadIdx.x == 0) result[row] = __float2half(sum);
}
