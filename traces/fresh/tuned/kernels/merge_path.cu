// Merges two sorted arrays: a thread searches its diagonal, then emits ITEMS keys directly or through shared memory.
extern "C" __global__ void merge_path(const int* __restrict__ a, int na, const int* __restrict__ b, int nb, int* __restrict__ out) {
  constexpr int LAST = 0x7fffffff;
  __shared__ int staged[128 * ITEMS];
  int tile = blockIdx.x * 128 * ITEMS, diagonal = tile + threadIdx.x * ITEMS;
  int i = max(0, diagonal - nb), high = min(diagonal, na);
  while (i < high) {
    int middle = (i + high) / 2;
    if (a[middle] <= b[diagonal - 1 - middle]) i = middle + 1;
    else high = middle;
  }
  int j = diagonal - i, u = i < na ? a[i] : LAST, v = j < nb ? b[j] : LAST;
#pragma unroll
  for (int k = 0; k < ITEMS; k++) {
    if (STAGED) staged[threadIdx.x * ITEMS + k] = min(u, v);
    else out[diagonal + k] = min(u, v);
    if (u <= v) u = ++i < na ? a[i] : LAST;
    else v = ++j < nb ? b[j] : LAST;
  }
  if (!STAGED) return;
  __syncthreads();
#pragma unroll
  for (int k = 0; k < ITEMS; k++) out[tile + k * 128 + threadIdx.x] = staged[k * 128 + threadIdx.x];
}
