// Flawed and fixed kernels for Hopper's asynchronous units.
#include "../hopper/kernels/wgmma.cuh"

// Sums a word of each 8 KiB piece of a block's input, with one piece in flight or, fixed, eight.
template <bool FIXED> __global__ void few_stages(const int *in, int *out) {
  constexpr unsigned STAGES = FIXED ? 8 : 1, WORDS = 2048, PIECES = 48;
  extern __shared__ __align__(128) int ring[][WORDS];
  __shared__ Barrier full[STAGES];
  for (Barrier &barrier : full) barrier.init(1);
  fence_async();
  int sum = 0;
#pragma unroll 1
  for (unsigned i = 0; i < PIECES + STAGES; i++) {
    unsigned slot = i % STAGES;
    if (i >= STAGES) {
      full[slot].wait(i / STAGES - 1);
      sum += ring[slot][0];
    }
    if (i < PIECES) {
      full[slot].arrive_expecting(4 * WORDS);
      bulk_load(ring[slot], in + (blockIdx.x * PIECES + i) * WORDS, 4 * WORDS, full[slot]);
    }
  }
  out[blockIdx.x] = sum;
}

// Multiplies 64 rows by 4096 columns, 16 at a time or, fixed, 128.
template <bool FIXED> __global__ void __launch_bounds__(256) narrow_tile(float *out) {
  constexpr int COLUMNS = FIXED ? 128 : 16;
  __shared__ __align__(1024) uint4 tile[64 + COLUMNS][8];
  float sums[COLUMNS / 2] = {};
  pin(sums);
#pragma unroll 1
  for (int round = 0; round < 4096 / COLUMNS; round++) {
    products_begin();
#pragma unroll
    for (int k = 0; k < 4; k++) product<float16>(sums, describe(tile[0], k), describe(tile[64], k));
    products_commit();
    products_wait<1>();
  }
  products_wait<0>();
  pin(sums);
  out[blockIdx.x * 256 + threadIdx.x] = sums[0];
}
