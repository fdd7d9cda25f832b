// y = A x for a sparse matrix in compressed rows, a thread to a row; then y is scaled in place.
extern "C" __global__ void multiply(int rows, const int* starts, const int* columns, const float* x, float* y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int e = starts[row]; e < starts[row + 1]; e++) sum += x[columns[e]];
  y[row] = sum;
}

extern "C" __global__ void scale(int rows, float factor, float* y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) y[row] *= factor;
}
