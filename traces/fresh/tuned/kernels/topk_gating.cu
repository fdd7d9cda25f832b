// Picks each token's TOP best experts and their softmax weights, with LANES threads to a token and loads of VEC logits.
struct alignas(4 * VEC) Pack { float v[VEC]; };
extern "C" __global__ void topk_gating(const Pack* __restrict__ logits, int* __restrict__ experts, float* __restrict__ weights) {
  constexpr int OWN = EXPERTS / LANES;
  int token = (blockIdx.x * blockDim.x + threadIdx.x) / LANES, lane = threadIdx.x % LANES, chosen = 0;
  float own[OWN], peak = 0, total = 0, weight = 0;
#pragma unroll
  for (int i = 0; i < OWN / VEC; i++) {
    Pack pack = logits[token * (EXPERTS / VEC) + i * LANES + lane];
    for (int k = 0; k < VEC; k++) own[i * VEC + k] = pack.v[k];
  }
  auto expertAt = [&](int i) { return (i / VEC * LANES + lane) * VEC + i % VEC; };
  for (int rank = 0; rank < TOP; rank++) {
    float best = -INFINITY;
    int expert = 0;
#pragma unroll
    for (int i = 0; i < OWN; i++)
      if (own[i] > best) best = own[i], expert = expertAt(i);
    for (int offset = LANES / 2; offset > 0; offset /= 2) {
      float rival = __shfl_xor_sync(~0u, best, offset);
      int other = __shfl_xor_sync(~0u, expert, offset);
      if (rival > best || (rival == best && other < expert)) best = rival, expert = other;
    }
#pragma unroll
    for (int i = 0; i < OWN; i++) own[i] = expertAt(i) == expert ? -INFINITY : own[i];
    if (rank == 0) peak = best;
    float share = __expf(best - peak);
    total += share;
    if (lane == rank) chosen = expert, weight = share;
  }
  if (lane < TOP) experts[token * TOP + lane] = chosen, weights[token * TOP + lane] = weight / total;
}
