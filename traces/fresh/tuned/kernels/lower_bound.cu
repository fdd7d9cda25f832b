// Branch-free binary search of a sorted table, ITEMS searches interleaved in each thread.
extern "C" __global__ void lower_bound(const int* __restrict__ keys, const int* __restrict__ queries, int* __restrict__ found, int n) {
  int first = blockIdx.x * THREADS * ITEMS + threadIdx.x, query[ITEMS], low[ITEMS];
#pragma unroll
  for (int k = 0; k < ITEMS; k++) query[k] = queries[first + k * THREADS], low[k] = 0;
  for (; n > 1; n -= n / 2) {
#pragma unroll
    for (int k = 0; k < ITEMS; k++) low[k] += keys[low[k] + n / 2] < query[k] ? n / 2 : 0;
  }
#pragma unroll
  for (int k = 0; k < ITEMS; k++) found[first + k * THREADS] = low[k] + (keys[low[k]] < query[k]);
}
