// Half precision to 8-bit integers with one scale per row: a block finds the row's largest magnitude, then reads it again.
#include <cuda_fp16.h>
struct alignas(2 * VEC) Halves { half v[VEC]; };
struct alignas(VEC) Bytes { signed char v[VEC]; };
extern "C" __global__ void quantize_rows(const Halves* __restrict__ in, Bytes* __restrict__ out, float* __restrict__ scales) {
  constexpr int PACKS = COLUMNS / VEC;
  __shared__ float peaks[THREADS / 32];
  float peak = 1e-6f;
  for (int i = threadIdx.x; i < PACKS; i += THREADS) {
    Halves pack = in[blockIdx.x * PACKS + i];
    for (int k = 0; k < VEC; k++) peak = fmaxf(peak, fabsf(__half2float(pack.v[k])));
  }
  for (int offset = 16; offset > 0; offset /= 2) peak = fmaxf(peak, __shfl_xor_sync(~0u, peak, offset));
  if (threadIdx.x % 32 == 0) peaks[threadIdx.x / 32] = peak;
  __syncthreads();
  for (int warp = 0; warp < THREADS / 32; warp++) peak = fmaxf(peak, peaks[warp]);
  if (threadIdx.x == 0) scales[blockIdx.x] = peak / 127;
  float scale = 127 / peak;
  for (int i = threadIdx.x; i < PACKS; i += THREADS) {
    Halves pack = in[blockIdx.x * PACKS + i];
    Bytes rounded;
    for (int k = 0; k < VEC; k++) rounded.v[k] = __float2int_rn(__half2float(pack.v[k]) * scale);
    out[blockIdx.x * PACKS + i] = rounded;
  }
}
