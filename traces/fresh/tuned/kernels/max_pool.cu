// 3x3 max pooling with stride 2, over planes stored one after another or with CHANNELS_LAST.
extern "C" __global__ void max_pool(const float* __restrict__ in, float* __restrict__ out) {
  constexpr int POOLED = SIDE / 2;
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned pixel = CHANNELS_LAST ? i / CHANNELS : i;
  int x = pixel % POOLED, y = pixel / POOLED % POOLED, plane = pixel / (POOLED * POOLED);
  float largest = -INFINITY;
  for (int row = 2 * y - 1; row <= 2 * y + 1; row++) {
    for (int column = 2 * x - 1; column <= 2 * x + 1; column++) {
      int at = (plane * SIDE + row) * SIDE + column;
      if (row >= 0 && column >= 0) largest = fmaxf(largest, in[CHANNELS_LAST ? at * CHANNELS + i % CHANNELS : at]);
    }
  }
  out[i] = largest;
}
