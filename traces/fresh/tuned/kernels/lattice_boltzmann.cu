// One D2Q9 pull-and-collide step on a periodic grid, as an array of structures or a structure of arrays.
__device__ inline int at(int x, int y, int d) { return SOA ? (d * NY + y) * NX + x : (y * NX + x) * 9 + d; }
extern "C" __global__ void lattice_boltzmann(const float* __restrict__ in, float* __restrict__ out, float omega) {
  const int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
  int x = blockIdx.x * BX + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float f[9], rho = 0, u = 0, v = 0;
#pragma unroll
  for (int d = 0; d < 9; d++) {
    f[d] = in[at((x - cx[d] + NX) % NX, (y - cy[d] + NY) % NY, d)];
    rho += f[d], u += cx[d] * f[d], v += cy[d] * f[d];
  }
  u /= rho, v /= rho;
#pragma unroll
  for (int d = 0; d < 9; d++) {
    float weight = d == 0 ? 4.f / 9 : d < 5 ? 1.f / 9 : 1.f / 36, cu = 3 * (cx[d] * u + cy[d] * v);
    out[at(x, y, d)] = f[d] + omega * (weight * rho * (1 + cu + 0.5f * cu * cu - 1.5f * (u * u + v * v)) - f[d]);
  }
}
