// Each block packs the values of its chunk that pass a threshold, with one shared atomic per warp.
extern "C" __global__ void compact(const float* __restrict__ in, float* __restrict__ out, int* __restrict__ counts, float threshold) {
  __shared__ int kept;
  if (threadIdx.x == 0) kept = 0;
  __syncthreads();
  int chunk = blockIdx.x * THREADS * ITEMS, lane = threadIdx.x % 32;
  for (int k = 0; k < ITEMS; k++) {
    float value = in[chunk + k * THREADS + threadIdx.x];
    unsigned votes = __ballot_sync(~0u, value > threshold);
    int start = 0;
    if (lane == 0) start = atomicAdd(&kept, __popc(votes));
    start = __shfl_sync(~0u, start, 0);
    if (value > threshold) out[chunk + start + __popc(votes & ((1u << lane) - 1))] = value;
  }
  __syncthreads();
  if (threadIdx.x == 0) counts[blockIdx.x] = kept;
}
