// The first pass of a prefix sum: each block scans its tile, ITEMS adjacent values a thread.
__device__ int warp_scan(int value) {
  for (int distance = 1; distance < 32; distance *= 2) {
    int before = __shfl_up_sync(~0u, value, distance);
    if (threadIdx.x % 32 >= distance) value += before;
  }
  return value;
}

extern "C" __global__ void block_scan(const int* in, int* out, int* totals) {
  __shared__ int warp_totals[32];
  int first = (blockIdx.x * BLOCK + threadIdx.x) * ITEMS, warp = threadIdx.x / 32;
  int items[ITEMS], own = 0;
  for (int k = 0; k < ITEMS; k++) items[k] = own += in[first + k];
  int through = warp_scan(own);
  if (threadIdx.x % 32 == 31) warp_totals[warp] = through;
  __syncthreads();
  if (warp == 0) warp_totals[threadIdx.x] = warp_scan(threadIdx.x < BLOCK / 32 ? warp_totals[threadIdx.x] : 0);
  __syncthreads();
  int before = through - own + (warp ? warp_totals[warp - 1] : 0);
  for (int k = 0; k < ITEMS; k++) out[first + k] = before + items[k];
  if (threadIdx.x == BLOCK - 1) totals[blockIdx.x] = before + own;
}
