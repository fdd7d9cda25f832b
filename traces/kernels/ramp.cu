// y = A x, a warp to a row, for rows whose length grows with the square of their number.
__global__ void ramp(const float* matrix, const float* x, float* y, int rows, int longest) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  int length = (long long)row * row / rows * longest / rows;
  float sum = 0;
  for (int column = threadIdx.x; column < length; column += 32) sum += matrix[(size_t)row * longest + column] * x[column];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
  if (threadIdx.x == 0) y[row] = sum;
}
