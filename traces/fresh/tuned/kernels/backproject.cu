// Parallel-beam back-projection with linear interpolation. Angles are fractions of half a turn.
extern "C" __global__ void backproject(const float* __restrict__ sinogram, const float* __restrict__ angles, float* __restrict__ image) {
  __shared__ float2 direction[VIEWS];
  for (int a = threadIdx.y * BX + threadIdx.x; a < VIEWS; a += BX * BY)
    direction[a] = make_float2(__cosf(3.14159265f * angles[a]), __sinf(3.14159265f * angles[a]));
  __syncthreads();
  int x = blockIdx.x * BX + threadIdx.x, y = blockIdx.y * BY + threadIdx.y;
  float px = x - SIDE / 2, py = y - SIDE / 2, sum = 0;
#pragma unroll 4
  for (int a = 0; a < VIEWS; a++) {
    float t = px * direction[a].x + py * direction[a].y + BINS / 2;
    int bin = (int)t;
    float left = sinogram[a * BINS + bin], right = sinogram[a * BINS + bin + 1];
    sum += left + (t - bin) * (right - left);
  }
  image[y * SIDE + x] = sum;
}
