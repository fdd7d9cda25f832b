// A sparse matrix with padded rows times a dense matrix of halves, summed in float, with LANES threads to a row.
#include <cuda_fp16.h>
constexpr int PAIRS = FEATURES / LANES / 2;
struct alignas(PAIRS < 4 ? 4 * PAIRS : 16) Slice { __half2_raw pair[PAIRS]; };
extern "C" __global__ void spmm_half(const int* __restrict__ lengths, const int* __restrict__ columns,
                                     const half* __restrict__ values, const Slice* __restrict__ dense,
                                     Slice* __restrict__ out) {
  int row = (blockIdx.x * THREADS + threadIdx.x) / LANES, lane = threadIdx.x % LANES;
  float2 sums[PAIRS] = {};
  for (int entry = row * SLOTS, end = entry + lengths[row]; entry < end; entry++) {
    float value = values[entry];
    Slice slice = dense[columns[entry] * LANES + lane];
    for (int k = 0; k < PAIRS; k++) {
      float2 pair = __half22float2(slice.pair[k]);
      sums[k].x += value * pair.x, sums[k].y += value * pair.y;
    }
  }
  Slice result;
  for (int k = 0; k < PAIRS; k++) result.pair[k] = __float22half2_rn(sums[k]);
  out[row * LANES + lane] = result;
}
