// Horizontal gradient on 8x8 spectral elements, level by level, with GROUP elements to a block and a differentiation matrix in registers.
extern "C" __global__ void spectral_gradient(const double* __restrict__ field, const double* __restrict__ matrix, const double2* __restrict__ metric, double2* __restrict__ gradient) {
  __shared__ double nodes[GROUP][8][8 + PAD];
  int i = threadIdx.x, j = threadIdx.y, slot = threadIdx.z, element = blockIdx.x * GROUP + slot;
  double alongX[8], alongY[8];
  for (int k = 0; k < 8; k++) alongX[k] = matrix[i * 8 + k], alongY[k] = matrix[j * 8 + k];
  for (int level = 0; level < LEVELS; level++) {
    int at = (element * LEVELS + level) * 64 + j * 8 + i;
    nodes[slot][j][i] = field[at];
    __syncthreads();
    double dx = 0, dy = 0;
    for (int k = 0; k < 8; k++) dx += alongX[k] * nodes[slot][j][k], dy += alongY[k] * nodes[slot][k][i];
    double2 scale = metric[at];
    gradient[at] = make_double2(scale.x * dx, scale.y * dy);
    __syncthreads();
  }
}
