// Upper triangle of A'A for a tall matrix of six columns, stored by row or BY_COLUMN. BLOCKS blocks stride over the rows.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
extern "C" __global__ void gram_matrix(const double* __restrict__ matrix, double* __restrict__ gram) {
  constexpr int COLUMNS = 6, ENTRIES = COLUMNS * (COLUMNS + 1) / 2, WARPS = 8;
  __shared__ double partial[WARPS][ENTRIES];
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  double sums[ENTRIES] = {};
  for (int row = blockIdx.x * blockDim.x + threadIdx.x; row < ROWS; row += BLOCKS * blockDim.x) {
    double values[COLUMNS];
    for (int i = 0; i < COLUMNS; i++) values[i] = matrix[BY_COLUMN ? i * ROWS + row : row * COLUMNS + i];
#pragma unroll
    for (int i = 0; i < COLUMNS; i++)
      for (int j = 0; j <= i; j++) sums[i * (i + 1) / 2 + j] += values[i] * values[j];
  }
#pragma unroll
  for (int k = 0; k < ENTRIES; k++) {
    double sum = cg::reduce(warp, sums[k], cg::plus<double>());
    if (warp.thread_rank() == 0) partial[warp.meta_group_rank()][k] = sum;
  }
  __syncthreads();
  if (threadIdx.x < ENTRIES) {
    double sum = 0;
    for (int k = 0; k < WARPS; k++) sum += partial[k][threadIdx.x];
    atomicAdd(&gram[threadIdx.x], sum);
  }
}
