// Each block sorts TILE keys in shared memory. PAD leaves one word empty after every 32.
__device__ int slot(int index) { return index + PAD * (index / 32); }

extern "C" __global__ void bitonic_sort(const unsigned* in, unsigned* out) {
  __shared__ unsigned keys[TILE + PAD * TILE / 32];
  for (int i = threadIdx.x; i < TILE; i += BLOCK) keys[slot(i)] = in[blockIdx.x * TILE + i];
  for (int size = 2; size <= TILE; size *= 2) {
    for (int stride = size / 2; stride; stride /= 2) {
      __syncthreads();
      for (int pair = threadIdx.x; pair < TILE / 2; pair += BLOCK) {
        int low = 2 * pair - (pair & (stride - 1));
        unsigned a = keys[slot(low)], b = keys[slot(low + stride)];
        bool ascending = (low & size) == 0;
        keys[slot(low)] = ascending ? min(a, b) : max(a, b);
        keys[slot(low + stride)] = ascending ? max(a, b) : min(a, b);
      }
    }
  }
  __syncthreads();
  for (int i = threadIdx.x; i < TILE; i += BLOCK) out[blockIdx.x * TILE + i] = keys[slot(i)];
}
