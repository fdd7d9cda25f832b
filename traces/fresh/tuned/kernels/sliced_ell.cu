// Banded sparse matrix times vector in double, a thread to a row, in ELLPACK slices of SLICE interleaved rows.
extern "C" __global__ void sliced_ell(const int* __restrict__ padding, const int* __restrict__ offsets,
                                      const double* __restrict__ values, const double* __restrict__ in,
                                      double* __restrict__ out) {
  int row = blockIdx.x * THREADS + threadIdx.x, length = SLOTS - padding[row];
  int at = row / SLICE * SLICE * SLOTS + row % SLICE;
  double sum = 0;
  for (int k = 0; k < length; k++, at += SLICE) sum += values[at] * in[row + offsets[at]];
  out[row] = sum;
}
