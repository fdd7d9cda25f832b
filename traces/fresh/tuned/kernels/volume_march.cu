// Marches slanted rays through a volume whose slices are tiled in a 2D texture, until they are opaque, in blocks of BX by BY rays.
extern "C" __global__ void volume_march(cudaTextureObject_t atlas, cudaTextureObject_t opacities, float* __restrict__ image) {
  int column = blockIdx.x * BX + threadIdx.x, row = blockIdx.y * BY + threadIdx.y;
  float u = (column + 0.5f) / PIXELS - 0.5f, v = (row + 0.5f) / PIXELS - 0.5f, light = 0, clear = 1;
  for (int slice = 0; slice < ACROSS * ACROSS && clear > 0.02f; slice++) {
    float reach = SIDE * 0.6f + slice;
    float x = SIDE / 2 + (0.94f * u - 0.34f * v) * reach, y = SIDE / 2 + (0.34f * u + 0.94f * v) * reach;
    float density = tex2D<float>(atlas, slice % ACROSS * SIDE + x, slice / ACROSS * SIDE + y);
    float alpha = 0.15f * tex2D<float>(opacities, density * 256, 0.5f);
    light += clear * alpha * density;
    clear *= 1 - alpha;
  }
  image[row * PIXELS + column] = light;
}
