// Over-relaxes the red cells of a periodic 3D Poisson problem in place. SPLIT stores the two colours apart.
// Blocks are BX red cells wide, four deep, and as high as makes 256 threads.
__device__ inline int cell(int x, int y, int z) {
  int i = ((z & (DEPTH - 1)) * HEIGHT + (y & (HEIGHT - 1))) * WIDTH + (x & (WIDTH - 1));
  return SPLIT ? ((x + y + z) & 1) * (WIDTH * HEIGHT * DEPTH / 2) + i / 2 : i;
}
extern "C" __global__ void red_black_sor(double* potential, const double* __restrict__ charge, double relaxation) {
  int y = blockIdx.y * blockDim.y + threadIdx.y, z = blockIdx.z * blockDim.z + threadIdx.z;
  int x = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + (y + z) % 2, own = cell(x, y, z);
  double around = potential[cell(x - 1, y, z)] + potential[cell(x + 1, y, z)] + potential[cell(x, y - 1, z)] +
                  potential[cell(x, y + 1, z)] + potential[cell(x, y, z - 1)] + potential[cell(x, y, z + 1)];
  potential[own] += relaxation * ((around + charge[own]) * (1.0 / 6) - potential[own]);
}
