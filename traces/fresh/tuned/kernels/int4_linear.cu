// Matrix of 4-bit weights, with a scale per 128, times a half vector. A warp takes OWN rows; STAGED keeps the vector in shared memory.
#include <cuda_fp16.h>
struct alignas(16) Eight { half2 pair[4]; };
// Unpacks the nibbles at bits 0 and 16 through the mantissa of 1024, and subtracts the zero point 8.
__device__ inline half2 unpack(unsigned bits) {
  bits = (bits & 0x000f000f) | 0x64006400;
  return __halves2half2(__ushort_as_half(bits), __ushort_as_half(bits >> 16)) - __float2half2_rn(1032);
}
extern "C" __global__ void int4_linear(const uint4* __restrict__ weights, const half* __restrict__ scales, const Eight* __restrict__ in, half* __restrict__ out) {
  constexpr int CHUNKS = COLUMNS / 32;
  __shared__ Eight staged[STAGED ? 4 * CHUNKS : 1];
  if (STAGED) {
    for (int i = threadIdx.x; i < 4 * CHUNKS; i += blockDim.x) staged[i] = in[i];
    __syncthreads();
  }
  int lane = threadIdx.x % 32, first = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * OWN;
  float sums[OWN] = {};
#pragma unroll 2
  for (int chunk = lane; chunk < CHUNKS; chunk += 32) {
    Eight x[4];
    for (int k = 0; k < 4; k++) x[k] = (STAGED ? staged : in)[k * CHUNKS + chunk];
#pragma unroll
    for (int r = 0; r < OWN; r++) {
      uint4 packed = weights[(first + r) * CHUNKS + chunk];
      unsigned words[] = {packed.x, packed.y, packed.z, packed.w};
      half2 dot = __float2half2_rn(0);
#pragma unroll
      for (int k = 0; k < 16; k++) dot = __hfma2(unpack(words[k / 4] >> k % 4 * 4), x[k / 4].pair[k % 4], dot);
      sums[r] += __half2float(scales[((first + r) * CHUNKS + chunk) / 4]) * (__low2float(dot) + __high2float(dot));
    }
  }
#pragma unroll
  for (int r = 0; r < OWN; r++) {
    for (int offset = 16; offset > 0; offset /= 2) sums[r] += __shfl_xor_sync(~0u, sums[r], offset);
    if (lane == 0) out[first + r] = __float2half(sums[r]);
  }
}
