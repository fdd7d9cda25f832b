// One generation of Life on a torus with a byte per cell. A thread takes WORDS words of four cells down STRIP rows.
constexpr int PITCH = WIDTH / 4;
constexpr unsigned ALIVE = 0x01010101;
struct alignas(4 * WORDS) Cells { unsigned word[WORDS]; };
struct Row { Cells cells, triples; };
__device__ inline Row loadRow(const unsigned* board, int x, int y) {
  const unsigned* line = board + (y + HEIGHT) % HEIGHT * PITCH;
  Row row = {*reinterpret_cast<const Cells*>(line + x)};
  for (unsigned& word : row.cells.word) word &= ALIVE;
  for (int k = 0; k < WORDS; k++) {
    unsigned own = row.cells.word[k], left = k > 0 ? row.cells.word[k - 1] : line[(x - 1) & (PITCH - 1)] & ALIVE;
    unsigned right = k + 1 < WORDS ? row.cells.word[k + 1] : line[(x + WORDS) & (PITCH - 1)] & ALIVE;
    row.triples.word[k] = __funnelshift_l(left, own, 8) + own + __funnelshift_r(own, right, 8);
  }
  return row;
}
extern "C" __global__ void game_of_life(const unsigned* __restrict__ board, Cells* __restrict__ next) {
  int x = (blockIdx.x * blockDim.x + threadIdx.x) * WORDS, top = blockIdx.y * STRIP;
  Row above = loadRow(board, x, top - 1), middle = loadRow(board, x, top);
#pragma unroll 4
  for (int y = top; y < top + STRIP; y++) {
    Row below = loadRow(board, x, y + 1);
    Cells result;
    for (int k = 0; k < WORDS; k++) {
      unsigned own = middle.cells.word[k];
      unsigned neighbours = above.triples.word[k] + middle.triples.word[k] + below.triples.word[k] - own;
      result.word[k] = __vseteq4(neighbours | own, 3 * ALIVE);
    }
    next[(y * PITCH + x) / WORDS] = result;
    above = middle, middle = below;
  }
}
