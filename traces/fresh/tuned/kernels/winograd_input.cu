// Input transform of Winograd's F(2x2, 3x3) convolution, one zero-padded 4x4 tile per thread, channels first or last.
__device__ inline void transform(float& a, float& b, float& c, float& d) {
  float sum = b + c, difference = c - b;
  a -= c, d = b - d, b = sum, c = difference;
}
extern "C" __global__ void winograd_input(const float* __restrict__ in, float* __restrict__ out) {
  constexpr int ACROSS = SIDE / 2, TILES = ACROSS * ACROSS;
  int thread = blockIdx.x * THREADS + threadIdx.x, image = thread / (CHANNELS * TILES);
  int channel = (CHANNELS_LAST ? thread : thread / TILES) % CHANNELS, tile = (CHANNELS_LAST ? thread / CHANNELS : thread) % TILES;
  float d[4][4];
#pragma unroll
  for (int i = 0; i < 16; i++) {
    int y = tile / ACROSS * 2 + i / 4 - 1, x = tile % ACROSS * 2 + i % 4 - 1, pixel = y * SIDE + x;
    int at = CHANNELS_LAST ? (image * SIDE * SIDE + pixel) * CHANNELS + channel : (image * CHANNELS + channel) * SIDE * SIDE + pixel;
    d[i / 4][i % 4] = y >= 0 && y < SIDE && x >= 0 && x < SIDE ? in[at] : 0;
  }
  for (int i = 0; i < 4; i++) transform(d[0][i], d[1][i], d[2][i], d[3][i]);
  for (int i = 0; i < 4; i++) transform(d[i][0], d[i][1], d[i][2], d[i][3]);
#pragma unroll
  for (int i = 0; i < 16; i++) out[i * BATCH * CHANNELS * TILES + thread] = d[i / 4][i % 4];
}
