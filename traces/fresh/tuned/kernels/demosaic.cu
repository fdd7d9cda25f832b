// Bilinear demosaicing of a 16-bit RGGB image, one 2x2 cell per thread, into interleaved or PLANAR colours, in blocks BX cells wide.
extern "C" __global__ void demosaic(const unsigned short* __restrict__ raw, unsigned short* __restrict__ rgb) {
  int left = 2 * (blockIdx.x * blockDim.x + threadIdx.x), top = 2 * (blockIdx.y * blockDim.y + threadIdx.y), p[4][4];
  auto reflect = [](int i, int size) { return i < 0 ? 1 : i >= size ? size - 2 : i; };
#pragma unroll
  for (int i = 0; i < 16; i++) p[i / 4][i % 4] = raw[reflect(top + i / 4 - 1, HEIGHT) * WIDTH + reflect(left + i % 4 - 1, WIDTH)];
#pragma unroll
  for (int i = 0; i < 4; i++) {
    int y = 1 + i / 2, x = 1 + i % 2, pixel = (top + y - 1) * WIDTH + left + x - 1;
    int own = p[y][x], across = (p[y][x - 1] + p[y][x + 1]) >> 1, down = (p[y - 1][x] + p[y + 1][x]) >> 1, sides = (across + down) >> 1;
    int corners = (p[y - 1][x - 1] + p[y - 1][x + 1] + p[y + 1][x - 1] + p[y + 1][x + 1]) >> 2;
    int colours[4][3] = {{own, sides, corners}, {across, own, down}, {down, own, across}, {corners, sides, own}};
    for (int c = 0; c < 3; c++) rgb[PLANAR ? c * WIDTH * HEIGHT + pixel : pixel * 3 + c] = colours[i][c];
  }
}
