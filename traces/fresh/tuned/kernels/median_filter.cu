// 3x3 median with clamped edges. A thread walks down ROWS pixels and keeps each row of its window sorted.
__device__ inline float middle(float a, float b, float c) { return fmaxf(fminf(a, b), fminf(fmaxf(a, b), c)); }
__device__ inline float3 sortedRow(const float* image, int x, int y) {
  const float* row = image + min(max(y, 0), HEIGHT - 1) * WIDTH;
  float a = row[max(x - 1, 0)], b = row[x], c = row[min(x + 1, WIDTH - 1)];
  return make_float3(fminf(fminf(a, b), c), middle(a, b, c), fmaxf(fmaxf(a, b), c));
}
extern "C" __global__ void median_filter(const float* __restrict__ in, float* __restrict__ out) {
  int x = blockIdx.x * BX + threadIdx.x, top = (blockIdx.y * blockDim.y + threadIdx.y) * ROWS;
  float3 a = sortedRow(in, x, top - 1), b = sortedRow(in, x, top);
#pragma unroll
  for (int k = 0; k < ROWS; k++) {
    float3 c = sortedRow(in, x, top + k + 1);
    out[(top + k) * WIDTH + x] = middle(fmaxf(fmaxf(a.x, b.x), c.x), middle(a.y, b.y, c.y), fminf(fminf(a.z, b.z), c.z));
    a = b, b = c;
  }
}
