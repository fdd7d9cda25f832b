// Relaxes all-pairs distances through PIVOTS nodes, 64x64 per block, with a ring of STAGES asynchronous copies.
#include <cuda_pipeline.h>
extern "C" __global__ void min_plus(const float4* __restrict__ toPivot, const float4* __restrict__ fromPivot, float4* __restrict__ distances) {
  constexpr int PITCH = NODES / 4, CHUNKS = PIVOTS / DEPTH;
  __shared__ float4 to[STAGES][DEPTH][16], from[STAGES][DEPTH][16];
  int tx = threadIdx.x, ty = threadIdx.y;
  auto fetch = [&](int chunk) {
    for (int k = ty; k < DEPTH && chunk < CHUNKS; k += 16) {
      __pipeline_memcpy_async(&to[chunk % STAGES][k][tx], &toPivot[(chunk * DEPTH + k) * PITCH + blockIdx.y * 16 + tx], 16);
      __pipeline_memcpy_async(&from[chunk % STAGES][k][tx], &fromPivot[(chunk * DEPTH + k) * PITCH + blockIdx.x * 16 + tx], 16);
    }
    __pipeline_commit();
  };
  for (int chunk = 0; chunk < STAGES - 1; chunk++) fetch(chunk);
  float4* corner = distances + (blockIdx.y * 64 + ty * 4) * PITCH + blockIdx.x * 16 + tx;
  float4 best[4];
  for (int i = 0; i < 4; i++) best[i] = corner[i * PITCH];
  for (int chunk = 0; chunk < CHUNKS; chunk++) {
    fetch(chunk + STAGES - 1);
    __pipeline_wait_prior(STAGES - 1);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < DEPTH; k++) {
      float4 a = to[chunk % STAGES][k][ty], b = from[chunk % STAGES][k][tx];
      float legs[4] = {a.x, a.y, a.z, a.w};
      for (int i = 0; i < 4; i++)
        best[i] = make_float4(fminf(best[i].x, legs[i] + b.x), fminf(best[i].y, legs[i] + b.y),
                              fminf(best[i].z, legs[i] + b.z), fminf(best[i].w, legs[i] + b.w));
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; i++) corner[i * PITCH] = best[i];
}
