// One explicit step of a cloth with eight springs per vertex, in blocks BX wide.
// LAYOUT stores vectors as packed triples (0), padded to float4 (1) or in three planes (2).
constexpr int VERTICES = WIDTH * HEIGHT;
__device__ inline float3 load(const float* field, int i) {
  if (LAYOUT == 0) return reinterpret_cast<const float3*>(field)[i];
  if (LAYOUT == 2) return {field[i], field[VERTICES + i], field[2 * VERTICES + i]};
  float4 padded = reinterpret_cast<const float4*>(field)[i];
  return {padded.x, padded.y, padded.z};
}
__device__ inline void store(float* field, int i, float3 v) {
  if (LAYOUT == 0) reinterpret_cast<float3*>(field)[i] = v;
  if (LAYOUT == 1) reinterpret_cast<float4*>(field)[i] = {v.x, v.y, v.z, 0};
  if (LAYOUT == 2) field[i] = v.x, field[VERTICES + i] = v.y, field[2 * VERTICES + i] = v.z;
}
__device__ inline float3 addScaled(float3 a, float scale, float3 b) {
  return {a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z};
}
extern "C" __global__ void cloth_springs(const float* __restrict__ positions, float* __restrict__ velocities,
                                         float* __restrict__ moved, float stiffness, float step) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, vertex = y * WIDTH + x;
  float3 own = load(positions, vertex), force = {0, 0, -9.81f};
#pragma unroll
  for (int k = 0; k < 9; k++) {
    int dx = k % 3 - 1, dy = k / 3 - 1;
    if (k == 4 || x + dx < 0 || x + dx >= WIDTH || y + dy < 0 || y + dy >= HEIGHT) continue;
    float3 span = addScaled(load(positions, vertex + dy * WIDTH + dx), -1, own);
    float rest = dx && dy ? 1.41421356f : 1, inverse = rsqrtf(span.x * span.x + span.y * span.y + span.z * span.z);
    force = addScaled(force, stiffness * (1 - rest * inverse), span);
  }
  float3 velocity = addScaled(load(velocities, vertex), step, force);
  store(velocities, vertex, velocity);
  store(moved, vertex, addScaled(own, step, velocity));
}
