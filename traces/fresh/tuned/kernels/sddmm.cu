// Sampled dense-dense product: LANES threads take the dot product of the two feature rows of an edge.
struct alignas(4 * VEC) Pack { float v[VEC]; };
extern "C" __global__ void sddmm(const Pack* __restrict__ left, const Pack* __restrict__ right, const int* __restrict__ columns, float* __restrict__ scores) {
  constexpr int PACKS = FEATURES / VEC;
  int edge = (blockIdx.x * blockDim.x + threadIdx.x) / LANES, lane = threadIdx.x % LANES;
  int row = edge / DEGREE, column = columns[edge];
  float sum = 0;
#pragma unroll
  for (int step = 0; step < PACKS; step += LANES) {
    Pack a = left[row * PACKS + step + lane], b = right[column * PACKS + step + lane];
#pragma unroll
    for (int k = 0; k < VEC; k++) sum += a.v[k] * b.v[k];
  }
  for (int offset = LANES / 2; offset > 0; offset /= 2) sum += __shfl_xor_sync(~0u, sum, offset);
  if (lane == 0) scores[edge] = sum;
}
