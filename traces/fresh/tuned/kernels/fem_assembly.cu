// Adds the stiffness of bilinear elements to a nine-diagonal matrix, stored by row or BY_DIAGONAL, in blocks BX elements wide.
__constant__ double stiffness[4][4];
extern "C" __global__ void fem_assembly(const double* __restrict__ conductivity, double* __restrict__ matrix) {
  constexpr int PITCH = WIDTH + 1, NODES = PITCH * (HEIGHT + 1);
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  double factor = conductivity[y * WIDTH + x];
#pragma unroll
  for (int a = 0; a < 4; a++) {
    int node = (y + a / 2) * PITCH + x + a % 2;
#pragma unroll
    for (int b = 0; b < 4; b++) {
      int diagonal = (b / 2 - a / 2 + 1) * 3 + b % 2 - a % 2 + 1;
      atomicAdd(&matrix[BY_DIAGONAL ? diagonal * NODES + node : node * 9 + diagonal], factor * stiffness[a][b]);
    }
  }
}
