// Filters a table's rows by date and sums two columns by a small key, ITEMS rows per thread.
// A block spreads its atomics over COPIES sets of totals in shared memory.
extern "C" __global__ void group_by(const short* __restrict__ dates, const unsigned char* __restrict__ keys,
                                    const int* __restrict__ quantities, const int* __restrict__ prices,
                                    const unsigned char* __restrict__ discounts,
                                    unsigned long long* __restrict__ totals, int lastDate) {
  __shared__ unsigned partial[2 * KEYS * COPIES];
  for (int i = threadIdx.x; i < 2 * KEYS * COPIES; i += blockDim.x) partial[i] = 0;
  __syncthreads();
#pragma unroll 4
  for (int k = 0; k < ITEMS; k++) {
    int row = (blockIdx.x * ITEMS + k) * blockDim.x + threadIdx.x;
    if (dates[row] > lastDate) continue;
    int slot = keys[row] * COPIES + threadIdx.x % COPIES;
    atomicAdd(&partial[slot], quantities[row]);
    atomicAdd(&partial[KEYS * COPIES + slot], prices[row] * (100 - discounts[row]));
  }
  __syncthreads();
  if (threadIdx.x >= 2 * KEYS) return;
  unsigned long long sum = 0;
  for (int copy = 0; copy < COPIES; copy++) sum += partial[threadIdx.x * COPIES + (copy + threadIdx.x) % COPIES];
  atomicAdd(&totals[threadIdx.x], sum);
}
