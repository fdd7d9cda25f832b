// Packed 8-bit RGB to luma. A thread takes ITEMS pixels, adjacent or a block apart.
extern "C" __global__ void rgb_to_gray(const unsigned char* __restrict__ rgb, unsigned char* __restrict__ gray) {
  int base = blockIdx.x * 256 * ITEMS;
#pragma unroll
  for (int k = 0; k < ITEMS; k++) {
    int i = base + (ADJACENT ? threadIdx.x * ITEMS + k : k * 256 + threadIdx.x);
    gray[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
  }
}
