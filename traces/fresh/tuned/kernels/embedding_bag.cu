// Sums the table rows that each bag names. A thread owns WIDTH adjacent columns of one bag.
struct alignas(4 * WIDTH) Columns {
  float value[WIDTH];
};

extern "C" __global__ void embedding_bag(const Columns* __restrict__ table, const int* __restrict__ rows,
                                         Columns* __restrict__ sums, int bag_size) {
  constexpr int THREADS_PER_BAG = DIMENSIONS / WIDTH;
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  int bag = thread / THREADS_PER_BAG, column = thread % THREADS_PER_BAG;
  Columns sum = {};
  for (int i = 0; i < bag_size; i++) {
    Columns part = table[(size_t)rows[bag * bag_size + i] * THREADS_PER_BAG + column];
    for (int k = 0; k < WIDTH; k++) sum.value[k] += part.value[k];
  }
  sums[thread] = sum;
}
