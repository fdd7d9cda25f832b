// Banded sparse matrix of 3x3 blocks times a vector, one block row per thread, stored in slices of SLICE interleaved rows.
extern "C" __global__ void block_spmv(const double* __restrict__ values, const int* __restrict__ offsets, const double* __restrict__ x, double* __restrict__ y) {
  int row = blockIdx.x * THREADS + threadIdx.x, slice = row / SLICE, within = row % SLICE;
  double sum[3] = {};
#pragma unroll 2
  for (int k = 0; k < BLOCKS; k++) {
    int entry = slice * BLOCKS + k, column = (row + offsets[entry * SLICE + within]) % ROWS;
    for (int j = 0; j < 3; j++) {
      double factor = x[3 * column + j];
      for (int i = 0; i < 3; i++) sum[i] += values[(entry * 9 + i * 3 + j) * SLICE + within] * factor;
    }
  }
  for (int i = 0; i < 3; i++) y[3 * row + i] = sum[i];
}
