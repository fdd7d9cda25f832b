// One stable radix-sort pass on four bits within each block's tile; keys go out directly or through shared memory.
extern "C" __global__ void radix_tile(const unsigned* __restrict__ in, unsigned* __restrict__ out, int shift) {
  __shared__ int counts[8][16], starts[16];
  __shared__ unsigned sorted[256 * ITEMS];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32, tile = blockIdx.x * 256 * ITEMS, rank[ITEMS];
  unsigned key[ITEMS];
  if (lane < 16) counts[warp][lane] = 0;
  __syncwarp();
#pragma unroll
  for (int k = 0; k < ITEMS; k++) key[k] = in[tile + (warp * ITEMS + k) * 32 + lane];
#pragma unroll
  for (int k = 0; k < ITEMS; k++) {
    int digit = key[k] >> shift & 15;
    unsigned peers = __match_any_sync(~0u, digit);
    rank[k] = counts[warp][digit] + __popc(peers & ((1u << lane) - 1));
    __syncwarp();
    if (peers >> lane == 1) counts[warp][digit] = rank[k] + 1;
    __syncwarp();
  }
  __syncthreads();
  if (threadIdx.x < 16) {
    int total = 0;
    for (int other = 0; other < 8; other++) {
      int count = counts[other][lane];
      counts[other][lane] = total;
      total += count;
    }
    int end = total;
    for (int offset = 1; offset < 16; offset *= 2) {
      int before = __shfl_up_sync(0xffff, end, offset);
      if (lane >= offset) end += before;
    }
    starts[lane] = end - total;
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < ITEMS; k++) {
    int digit = key[k] >> shift & 15, place = starts[digit] + counts[warp][digit] + rank[k];
    if (STAGED) sorted[place] = key[k];
    else out[tile + place] = key[k];
  }
  if (!STAGED) return;
  __syncthreads();
#pragma unroll
  for (int k = 0; k < ITEMS; k++) out[tile + k * 256 + threadIdx.x] = sorted[k * 256 + threadIdx.x];
}
