// Forward pass of Viterbi decoding for a hidden Markov model of 32 states, a warp to a sequence, WARPS to a block.
// Lanes exchange scores by shuffles or, if SHARED_SCORES, through shared memory.
constexpr int STATES = 32;
extern "C" __global__ void viterbi(const unsigned char* __restrict__ symbols, const float* __restrict__ transitions,
                                   const float* __restrict__ emissions, unsigned char* __restrict__ cameFrom,
                                   float* __restrict__ finalScores) {
  __shared__ __align__(16) float scores[WARPS][STATES];
  int state = threadIdx.x, sequence = blockIdx.x * WARPS + threadIdx.y;
  float arriving[STATES], score = 0;
#pragma unroll
  for (int from = 0; from < STATES; from++) arriving[from] = transitions[from * STATES + state];
  for (int step = sequence * STEPS; step < (sequence + 1) * STEPS; step++) {
    float emission = emissions[symbols[step] * STATES + state], best = -INFINITY;
    int bestFrom = 0;
    if (SHARED_SCORES) {
      __syncwarp();
      scores[threadIdx.y][state] = score;
      __syncwarp();
    }
#pragma unroll
    for (int from = 0; from < STATES; from++) {
      float offered = arriving[from] + (SHARED_SCORES ? scores[threadIdx.y][from] : __shfl_sync(~0u, score, from));
      if (offered > best) best = offered, bestFrom = from;
    }
    score = best + emission;
    cameFrom[step * STATES + state] = bestFrom;
  }
  finalScores[sequence * STATES + state] = score;
}
