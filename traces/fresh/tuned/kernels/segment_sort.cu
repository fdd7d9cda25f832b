// Sorts one short segment of 64-bit keys per thread by odd-even transposition in registers, staged through padded shared memory.
extern "C" __global__ void segment_sort(const long long* __restrict__ in, long long* __restrict__ out) {
  __shared__ long long staged[THREADS][LENGTH + PAD];
  int base = blockIdx.x * THREADS * LENGTH;
  long long keys[LENGTH];
#pragma unroll
  for (int k = 0; k < LENGTH; k++) {
    unsigned i = k * THREADS + threadIdx.x;
    staged[i / LENGTH][i % LENGTH] = in[base + i];
  }
  __syncthreads();
  for (int k = 0; k < LENGTH; k++) keys[k] = staged[threadIdx.x][k];
#pragma unroll
  for (int pass = 0; pass < LENGTH; pass++) {
#pragma unroll
    for (int k = pass % 2; k + 1 < LENGTH; k += 2) {
      long long a = keys[k], b = keys[k + 1];
      keys[k] = min(a, b), keys[k + 1] = max(a, b);
    }
  }
  for (int k = 0; k < LENGTH; k++) staged[threadIdx.x][k] = keys[k];
  __syncthreads();
#pragma unroll
  for (int k = 0; k < LENGTH; k++) {
    unsigned i = k * THREADS + threadIdx.x;
    out[base + i] = staged[i / LENGTH][i % LENGTH];
  }
}
