// Unrolls 3x3 zero-padded patches of square planes into the rows of a matrix.
extern "C" __global__ void im2col(const float* __restrict__ image, float* __restrict__ columns) {
  int x = blockIdx.x * BX + threadIdx.x, y = blockIdx.y * BY + threadIdx.y, plane = blockIdx.z;
  if (x >= SIDE || y >= SIDE) return;
#pragma unroll
  for (int k = 0; k < 9; k++) {
    int sx = x + k % 3 - 1, sy = y + k / 3 - 1;
    bool inside = sx >= 0 && sx < SIDE && sy >= 0 && sy < SIDE;
    columns[((plane * 9 + k) * SIDE + y) * SIDE + x] = inside ? image[(plane * SIDE + sy) * SIDE + sx] : 0.f;
  }
}
