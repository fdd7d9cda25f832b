// Cholesky factor of one small packed matrix per thread, in registers when unrolled and in local memory when not.
extern "C" __global__ void cholesky_batch(const double* __restrict__ in, double* __restrict__ out, double shift) {
  constexpr int ENTRIES = ORDER * (ORDER + 1) / 2, FACTOR = UNROLLED ? ORDER : 1;
  int matrix = blockIdx.x * THREADS + threadIdx.x;
  double l[ENTRIES];
#pragma unroll FACTOR
  for (int i = 0; i < ORDER; i++) {
    int row = i * (i + 1) / 2;
#pragma unroll FACTOR
    for (int j = 0; j < (UNROLLED ? ORDER : i + 1); j++) {
      if (j > i) continue;
      int other = j * (j + 1) / 2;
      double sum = in[(row + j) * MATRICES + matrix];
#pragma unroll FACTOR
      for (int k = 0; k < (UNROLLED ? ORDER : j); k++)
        if (k < j) sum -= l[row + k] * l[other + k];
      out[(row + j) * MATRICES + matrix] = l[row + j] = i == j ? sqrt(sum + shift) : sum / l[other + j];
    }
  }
}
