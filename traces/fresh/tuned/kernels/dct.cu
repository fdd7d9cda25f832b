// The 8x8 discrete cosine transform of a strip WIDTH pixels wide: a thread takes a column, then a row.
__constant__ float basis[8][8];

__device__ void transform(const float* in, int in_stride, float* out, int out_stride) {
  float samples[8];
  for (int i = 0; i < 8; i++) samples[i] = in[i * in_stride];
  for (int frequency = 0; frequency < 8; frequency++) {
    float sum = 0;
    for (int i = 0; i < 8; i++) sum += basis[frequency][i] * samples[i];
    out[frequency * out_stride] = sum;
  }
}

extern "C" __global__ void dct(const float* image, float* spectrum, int side) {
  __shared__ float strip[8][WIDTH + PAD];
  int x = threadIdx.x, corner = blockIdx.y * 8 * side + blockIdx.x * WIDTH;
  transform(image + corner + x, side, &strip[0][x], WIDTH + PAD);
  __syncthreads();
  float* row = &strip[x % 8][x / 8 * 8];
  transform(row, 1, row, 1);
  __syncthreads();
  for (int y = 0; y < 8; y++) spectrum[corner + y * side + x] = strip[y][x];
}
