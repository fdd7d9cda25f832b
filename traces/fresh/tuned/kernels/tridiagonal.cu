// Thomas algorithm in double precision, one system per thread, with systems stored one after another or interleaved.
extern "C" __global__ void tridiagonal(const double* __restrict__ lower, const double* __restrict__ diagonal, const double* __restrict__ upper,
                                       const double* __restrict__ rhs, double* __restrict__ solution, int n, double shift) {
  int system = blockIdx.x * THREADS + threadIdx.x;
  int first = INTERLEAVED ? system : system * n, stride = INTERLEAVED ? SYSTEMS : 1;
  double c[UNKNOWNS], d[UNKNOWNS], lastC = 0, lastD = 0;
  for (int i = 0; i < n; i++) {
    int at = first + i * stride;
    double scale = 1 / (diagonal[at] + shift - lower[at] * lastC);
    c[i] = lastC = upper[at] * scale;
    d[i] = lastD = (rhs[at] - lower[at] * lastD) * scale;
  }
  double x = 0;
  for (int i = n - 1; i >= 0; i--) solution[first + i * stride] = x = d[i] - c[i] * x;
}
