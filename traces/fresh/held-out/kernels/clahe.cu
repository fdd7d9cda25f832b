// The last step of adaptive histogram equalisation on a 12-bit image: blends the tone curves of a tile's four corners.
// A block takes STRIP rows of a tile; STAGED copies the curves to shared memory.
constexpr int LEVELS = 4096, TILE_WIDTH = 512, TILE_HEIGHT = 256, CORNERS_ACROSS = WIDTH / TILE_WIDTH + 1;
struct alignas(8) Pixels { unsigned short level[4]; };
extern "C" __global__ void clahe(const Pixels* __restrict__ image, const uint4* __restrict__ curves,
                                 Pixels* __restrict__ out) {
  constexpr int CHUNKS = LEVELS / 8;
  __shared__ uint4 staged[4][STAGED ? CHUNKS : 1];
  int top = blockIdx.y * STRIP, thread = threadIdx.y * blockDim.x + threadIdx.x;
  const unsigned short* curve[4];
#pragma unroll
  for (int k = 0; k < 4; k++) {
    const uint4* source = curves + ((top / TILE_HEIGHT + k / 2) * CORNERS_ACROSS + blockIdx.x + k % 2) * CHUNKS;
    if (STAGED)
      for (int i = thread; i < CHUNKS; i += blockDim.x * blockDim.y) staged[k][i] = source[i];
    curve[k] = reinterpret_cast<const unsigned short*>(STAGED ? staged[k] : source);
  }
  if (STAGED) __syncthreads();
  for (int y = top + threadIdx.y; y < top + STRIP; y += blockDim.y) {
    int index = (y * WIDTH + blockIdx.x * TILE_WIDTH) / 4 + threadIdx.x;
    Pixels pixels = image[index];
    float down = float(y % TILE_HEIGHT) / TILE_HEIGHT;
#pragma unroll
    for (int k = 0; k < 4; k++) {
      int level = pixels.level[k];
      float across = float(4 * threadIdx.x + k) / TILE_WIDTH;
      float upper = (1 - across) * curve[0][level] + across * curve[1][level];
      float lower = (1 - across) * curve[2][level] + across * curve[3][level];
      pixels.level[k] = __float2int_rn(upper + down * (lower - upper));
    }
    out[index] = pixels;
  }
}
