// Reads pixels at random places of a square image, from a plain array or through a texture.
extern "C" __global__ void random_reads(const float *pixels, cudaTextureObject_t image,
                                        const int *places, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = places[i] % SIZE, y = places[i] / SIZE;
  out[i] = TEXTURE ? tex2D<float>(image, x, y) : pixels[y * SIZE + x];
}
