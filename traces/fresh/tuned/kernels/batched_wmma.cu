// One 64x64x64 half-precision product per block on tensor cores, from shared tiles with PAD halves after each row.
#include <mma.h>
using namespace nvcuda::wmma;
extern "C" __global__ void batched_wmma(const uint4* __restrict__ a, const uint4* __restrict__ b, float* __restrict__ c) {
  constexpr int PITCH = 64 + PAD;
  __shared__ __align__(32) half left[64 * PITCH], right[64 * PITCH];
  for (int i = threadIdx.x; i < 512; i += 32 * WARPS) {
    *(uint4*)&left[i / 8 * PITCH + i % 8 * 8] = a[blockIdx.x * 512 + i];
    *(uint4*)&right[i / 8 * PITCH + i % 8 * 8] = b[blockIdx.x * 512 + i];
  }
  __syncthreads();
  for (int tile = threadIdx.x / 32; tile < 16; tile += WARPS) {
    int row = tile / 4 * 16, column = tile % 4 * 16;
    fragment<matrix_a, 16, 16, 16, half, row_major> u;
    fragment<matrix_b, 16, 16, 16, half, row_major> v;
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(sum, 0.f);
#pragma unroll
    for (int k = 0; k < 64; k += 16) {
      load_matrix_sync(u, left + row * PITCH + k, PITCH);
      load_matrix_sync(v, right + k * PITCH + column, PITCH);
      mma_sync(sum, u, v, sum);
    }
    store_matrix_sync(c + blockIdx.x * 4096 + row * 64 + column, sum, 64, mem_row_major);
  }
}
