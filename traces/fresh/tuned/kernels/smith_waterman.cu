// Local alignment score of a 32-letter query against one protein per thread, with the row of scores in registers.
// SPACE puts the query's profile in global (0), shared (1) or constant (2) memory.
constexpr int QUERY = 32, LETTERS = 20, BIAS = 7, GAP = 3;
struct alignas(16) Profile { unsigned char score[QUERY]; };
__constant__ Profile constantProfile[LETTERS];
extern "C" __global__ void smith_waterman(const unsigned char* __restrict__ proteins,
                                          const Profile* __restrict__ profile, int* __restrict__ scores) {
  __shared__ Profile staged[LETTERS];
  if (SPACE == 1) {
    if (threadIdx.x < LETTERS) staged[threadIdx.x] = profile[threadIdx.x];
    __syncthreads();
  }
  int protein = blockIdx.x * THREADS + threadIdx.x, best = 0, row[QUERY] = {};
#pragma unroll 2
  for (int i = 0; i < LENGTH; i++) {
    Profile letter = (SPACE == 0 ? profile : SPACE == 1 ? staged : constantProfile)[proteins[i * PROTEINS + protein]];
    int diagonal = 0, left = 0;
#pragma unroll
    for (int j = 0; j < QUERY; j++) {
      left = max(max(diagonal + letter.score[j] - BIAS, 0), max(row[j], left) - GAP);
      diagonal = row[j];
      row[j] = left;
      best = max(best, left);
    }
  }
  scores[protein] = best;
}
