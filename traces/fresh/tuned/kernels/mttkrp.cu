// Sparse tensor in coordinate form times the Khatri-Rao product of two factors, with LANES threads to a nonzero.
extern "C" __global__ void mttkrp(const int4* __restrict__ coordinates, const double* __restrict__ values,
                                  const double* __restrict__ second, const double* __restrict__ third,
                                  double* __restrict__ first) {
  int nonzero = (blockIdx.x * THREADS + threadIdx.x) / LANES;
  int4 at = coordinates[nonzero];
  double value = values[nonzero];
#pragma unroll
  for (int k = 0; k < RANK; k += LANES) {
    int column = k + threadIdx.x % LANES;
    atomicAdd(&first[at.x * RANK + column], value * second[at.y * RANK + column] * third[at.z * RANK + column]);
  }
}
