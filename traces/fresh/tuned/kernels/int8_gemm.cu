// Product of byte matrices with dp4a, requantised to bytes. Each of 16x16 threads keeps OWN by 8 sums.
// PADDED adds 16 bytes to each row of the tiles in shared memory.
extern "C" __global__ void int8_gemm(const int4* __restrict__ inputs, const int4* __restrict__ weights,
                                     const float* __restrict__ scales, signed char* __restrict__ out) {
  constexpr int TILE_ROWS = 16 * OWN, TILE_COLUMNS = 128, CHUNKS = 4, PITCH = DEPTH / 16;
  __shared__ int4 inputTile[TILE_ROWS][CHUNKS + PADDED], weightTile[TILE_COLUMNS][CHUNKS + PADDED];
  int thread = threadIdx.y * 16 + threadIdx.x, top = blockIdx.y * TILE_ROWS, left = blockIdx.x * TILE_COLUMNS;
  int sums[OWN][8] = {};
  for (int start = 0; start < PITCH; start += CHUNKS) {
    int chunk = thread % CHUNKS;
    for (int i = thread / CHUNKS; i < TILE_ROWS; i += 256 / CHUNKS)
      inputTile[i][chunk] = inputs[(top + i) * PITCH + start + chunk];
    for (int j = thread / CHUNKS; j < TILE_COLUMNS; j += 256 / CHUNKS)
      weightTile[j][chunk] = weights[(left + j) * PITCH + start + chunk];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < CHUNKS; k++) {
#pragma unroll
      for (int i = 0; i < OWN; i++) {
#pragma unroll
        for (int j = 0; j < 8; j++) {
          int4 a = inputTile[16 * i + threadIdx.y][k], b = weightTile[16 * j + threadIdx.x][k];
          sums[i][j] = __dp4a(a.x, b.x, __dp4a(a.y, b.y, __dp4a(a.z, b.z, __dp4a(a.w, b.w, sums[i][j]))));
        }
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int n = 0; n < OWN * 8; n++) {
    int row = top + n / 8 * 16 + threadIdx.y, column = left + n % 8 * 16 + threadIdx.x;
    out[row * COLUMNS + column] = max(-128, min(127, __float2int_rn(sums[n / 8][n % 8] * scales[column])));
  }
}
