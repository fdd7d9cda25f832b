// Resamples an image to polar coordinates, through a TEXTURE or by bilinear loads from global memory, in blocks BX angles wide.
extern "C" __global__ void polar_unwrap(cudaTextureObject_t sampler, const float* __restrict__ image, float* __restrict__ out) {
  int angle = blockIdx.x * blockDim.x + threadIdx.x, ring = blockIdx.y * blockDim.y + threadIdx.y;
  float sine, cosine, radius = ring * ((SIDE / 2 - 2.0f) / RINGS);
  sincospif(angle * (2.0f / ANGLES), &sine, &cosine);
  float x = SIDE / 2 + radius * cosine, y = SIDE / 2 + radius * sine;
#if TEXTURE
  out[ring * ANGLES + angle] = tex2D<float>(sampler, x + 0.5f, y + 0.5f);
#else
  int left = x, top = y;
  const float* corner = image + top * SIDE + left;
  float upper = corner[0] + (x - left) * (corner[1] - corner[0]), lower = corner[SIDE] + (x - left) * (corner[SIDE + 1] - corner[SIDE]);
  out[ring * ANGLES + angle] = upper + (y - top) * (lower - upper);
#endif
}
