// Solves one small system per thread by elimination with partial pivoting, in local or, if IN_SHARED, shared memory.
extern "C" __global__ void pivoted_solve(const double* __restrict__ systems, double* __restrict__ solutions) {
  constexpr int PITCH = ORDER + 1;
#if IN_SHARED
  __shared__ double work[ORDER * PITCH][THREADS];
  auto at = [&](int i, int j) -> double& { return work[i * PITCH + j][threadIdx.x]; };
#else
  double work[ORDER * PITCH];
  auto at = [&](int i, int j) -> double& { return work[i * PITCH + j]; };
#endif
  int system = blockIdx.x * THREADS + threadIdx.x;
  for (int i = 0; i < ORDER * PITCH; i++) at(i / PITCH, i % PITCH) = systems[i * SYSTEMS + system];
#pragma unroll
  for (int k = 0; k < ORDER; k++) {
    int pivot = k;
    double largest = fabs(at(k, k)), row[PITCH];
    for (int i = k + 1; i < ORDER; i++)
      if (fabs(at(i, k)) > largest) largest = fabs(at(i, k)), pivot = i;
    for (int j = k; j < PITCH; j++) row[j] = at(pivot, j), at(pivot, j) = at(k, j);
    double inverse = 1 / row[k];
    for (int j = k + 1; j < PITCH; j++) at(k, j) = row[j] *= inverse;
    for (int i = k + 1; i < ORDER; i++)
      for (int j = k + 1; j < PITCH; j++) at(i, j) -= at(i, k) * row[j];
  }
  double x[ORDER];
#pragma unroll
  for (int i = ORDER - 1; i >= 0; i--) {
    x[i] = at(i, ORDER);
    for (int j = i + 1; j < ORDER; j++) x[i] -= at(i, j) * x[j];
    solutions[i * SYSTEMS + system] = x[i];
  }
}
