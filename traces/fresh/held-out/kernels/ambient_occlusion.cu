// Screen-space ambient occlusion from a pattern of offsets in constant memory, turned differently at each pixel.
// TEXTURED reads the depths through a texture; blocks are BX pixels wide.
__constant__ float2 pattern[SAMPLES];
extern "C" __global__ void ambient_occlusion(cudaTextureObject_t depthTexture, const float* __restrict__ depths,
                                             unsigned char* __restrict__ light) {
  auto depthAt = [&](float x, float y) {
    if (TEXTURED) return 1 + tex2D<float>(depthTexture, x, y);
    return 1 + depths[min(max(int(y), 0), HEIGHT - 1) * WIDTH + min(max(int(x), 0), WIDTH - 1)];
  };
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float depth = depthAt(x, y), reach = __fdividef(96, depth), sine, cosine, occlusion = 0;
  __sincosf((x % 4 * 7 + y % 4 * 4) % 16 * 0.3926991f, &sine, &cosine);
#pragma unroll
  for (int i = 0; i < SAMPLES; i++) {
    float u = (pattern[i].x - 0.5f) * reach, v = (pattern[i].y - 0.5f) * reach;
    float nearer = depth - depthAt(x + cosine * u - sine * v, y + sine * u + cosine * v);
    if (nearer > 0.01f) occlusion += __saturatef(__fdividef(0.2f, nearer));
  }
  light[y * WIDTH + x] = 255 * (1 - occlusion / SAMPLES);
}
