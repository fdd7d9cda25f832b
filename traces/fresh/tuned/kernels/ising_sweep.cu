// Metropolis update of one colour of a periodic Ising checkerboard, VEC byte spins per thread. The acceptance thresholds are in global or CONSTANT memory.
__constant__ unsigned constantThresholds[10];
struct alignas(VEC) Spins { unsigned char v[VEC]; };
extern "C" __global__ void ising_sweep(Spins* __restrict__ black, const Spins* __restrict__ white, const unsigned* __restrict__ thresholds, unsigned seed) {
  constexpr unsigned PACKS = WIDTH / VEC;
  unsigned x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, at = y * PACKS + x, state = (at ^ seed) * 2654435761u;
  Spins own = black[at], level = white[at], above = white[(y + HEIGHT - 1) % HEIGHT * PACKS + x], below = white[(y + 1) % HEIGHT * PACKS + x];
  bool odd = y % 2;
  int edge = white[y * PACKS + (x + (odd ? 1 : PACKS - 1)) % PACKS].v[odd ? 0 : VEC - 1];
#pragma unroll
  for (int k = 0; k < VEC; k++) {
    int left = k > 0 ? level.v[k - 1] : edge, right = k + 1 < VEC ? level.v[k + 1] : edge;
    int neighbours = above.v[k] + below.v[k] + level.v[k] + (odd ? right : left);
    state = state * 1664525u + 1013904223u;
    own.v[k] ^= state < (CONSTANT ? constantThresholds : thresholds)[2 * neighbours + own.v[k]];
  }
  black[at] = own;
}
