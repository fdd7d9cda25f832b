// First pass of a sample sort: finds and counts each key's bucket, ITEMS keys per thread. SPACE puts the splitters in global (0), shared (1) or constant (2) memory.
__constant__ unsigned long long constantSplitters[BUCKETS];
extern "C" __global__ void classify_keys(const unsigned long long* __restrict__ keys, const unsigned long long* __restrict__ splitters, unsigned char* __restrict__ buckets, int* __restrict__ totals) {
  __shared__ unsigned long long staged[BUCKETS];
  __shared__ int counts[BUCKETS];
  if (threadIdx.x < BUCKETS) {
    counts[threadIdx.x] = 0;
    if (SPACE == 1) staged[threadIdx.x] = splitters[threadIdx.x];
  }
  __syncthreads();
#pragma unroll 4
  for (int k = 0; k < ITEMS; k++) {
    int i = (blockIdx.x * ITEMS + k) * blockDim.x + threadIdx.x, bucket = 0;
    unsigned long long key = keys[i];
#pragma unroll
    for (int step = BUCKETS / 2; step > 0; step /= 2)
      if ((SPACE == 0 ? splitters : SPACE == 1 ? staged : constantSplitters)[bucket + step] <= key) bucket += step;
    buckets[i] = bucket;
    atomicAdd(&counts[bucket], 1);
  }
  __syncthreads();
  if (threadIdx.x < BUCKETS) atomicAdd(&totals[threadIdx.x], counts[threadIdx.x]);
}
