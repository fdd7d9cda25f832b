// Attention scores of one decoding step over a paged half-precision key cache, with LANES threads to a key and WARPS warps to a head.
#include <cuda_fp16.h>
struct alignas(16) Eight { half2 pair[4]; };
extern "C" __global__ void paged_scores(const Eight* __restrict__ queries, const Eight* __restrict__ keys, const int* __restrict__ pageTable, float* __restrict__ scores) {
  constexpr int PACKS = 16, OWN = PACKS / LANES;
  int head = blockIdx.x, sequence = blockIdx.y, lane = threadIdx.x % LANES, row = sequence * HEADS + head;
  Eight query[OWN];
  for (int k = 0; k < OWN; k++) query[k] = queries[row * PACKS + k * LANES + lane];
  for (int token = threadIdx.x / LANES; token < CONTEXT; token += 32 * WARPS / LANES) {
    int page = pageTable[(sequence * CONTEXT + token) / PAGE];
    const Eight* key = keys + ((page * HEADS + head) * PAGE + token % PAGE) * PACKS;
    float dot = 0;
#pragma unroll
    for (int k = 0; k < OWN; k++) {
      Eight part = key[k * LANES + lane];
      half2 sum = __float2half2_rn(0);
      for (int i = 0; i < 4; i++) sum = __hfma2(part.pair[i], query[k].pair[i], sum);
      dot += __low2float(sum) + __high2float(sum);
    }
    for (int offset = LANES / 2; offset > 0; offset /= 2) dot += __shfl_xor_sync(~0u, dot, offset);
    if (lane == 0) scores[row * CONTEXT + token] = dot * 0.0883883f;
  }
}
