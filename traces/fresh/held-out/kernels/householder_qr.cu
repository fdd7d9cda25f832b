// Householder QR of a batch of 32x8 column-major matrices of doubles, in the registers of LANES threads each.
constexpr int ROWS = 32, COLUMNS = 8, OWN = ROWS / LANES;
__device__ inline double dot(const double* left, const double* right) {
  double sum = 0;
  for (int i = 0; i < OWN; i++) sum += left[i] * right[i];
  for (int distance = LANES / 2; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0u, sum, distance);
  return sum;
}
extern "C" __global__ void householder_qr(const double* __restrict__ matrices, double* __restrict__ factors,
                                          double* __restrict__ diagonals) {
  int matrix = (blockIdx.x * THREADS + threadIdx.x) / LANES, lane = threadIdx.x % LANES;
  int first = matrix * ROWS * COLUMNS + lane;
  double column[COLUMNS][OWN];
#pragma unroll
  for (int n = 0; n < COLUMNS * OWN; n++) column[n / OWN][n % OWN] = matrices[first + n * LANES];
#pragma unroll
  for (int k = 0; k < COLUMNS; k++) {
    double reflector[OWN];
    for (int i = 0; i < OWN; i++) reflector[i] = i * LANES + lane < k ? 0 : column[k][i];
    double pivot = __shfl_sync(~0u, column[k][k / LANES], k % LANES, LANES);
    double norm = copysign(sqrt(dot(reflector, reflector)), pivot), scale = 1 / (norm * (norm + pivot));
    if (lane == k % LANES) {
      column[k][k / LANES] = reflector[k / LANES] = pivot + norm;
      diagonals[matrix * COLUMNS + k] = -norm;
    }
#pragma unroll
    for (int j = k + 1; j < COLUMNS; j++) {
      double projection = scale * dot(reflector, column[j]);
      for (int i = 0; i < OWN; i++) column[j][i] -= projection * reflector[i];
    }
  }
#pragma unroll
  for (int n = 0; n < COLUMNS * OWN; n++) factors[first + n * LANES] = column[n / OWN][n % OWN];
}
