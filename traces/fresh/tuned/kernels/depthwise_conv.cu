// 3x3 depthwise convolution, channels last, in half precision. A thread takes PAIRS channel pairs of PIXELS adjacent pixels.
#include <cuda_fp16.h>
struct alignas(4 * PAIRS) Pack { __half2_raw v[PAIRS]; };
extern "C" __global__ void depthwise_conv(const Pack* __restrict__ in, const Pack* __restrict__ weights, Pack* __restrict__ out) {
  constexpr int PACKS = CHANNELS / (2 * PAIRS), STRIPS = SIDE / PIXELS;
  int thread = blockIdx.x * blockDim.x + threadIdx.x, pack = thread % PACKS;
  int left = thread / PACKS % STRIPS * PIXELS, row = thread / (PACKS * STRIPS), y = row % SIDE;
  Pack sum[PIXELS] = {};
#pragma unroll
  for (int dy = -1; dy <= 1; dy++) {
    if (y + dy < 0 || y + dy >= SIDE) continue;
    Pack window[PIXELS + 2] = {};
#pragma unroll
    for (int i = 0; i < PIXELS + 2; i++) {
      int x = left + i - 1;
      if (x >= 0 && x < SIDE) window[i] = in[((row + dy) * SIDE + x) * PACKS + pack];
    }
#pragma unroll
    for (int dx = 0; dx < 3; dx++) {
      Pack weight = weights[((dy + 1) * 3 + dx) * PACKS + pack];
      for (int i = 0; i < PIXELS; i++)
        for (int k = 0; k < PAIRS; k++) sum[i].v[k] = __hfma2(window[i + dx].v[k], weight.v[k], sum[i].v[k]);
    }
  }
#pragma unroll
  for (int i = 0; i < PIXELS; i++) out[(row * SIDE + left + i) * PACKS + pack] = sum[i];
}
