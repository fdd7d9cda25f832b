// Table-driven CRC of one record per thread, with COPIES interleaved copies of the table in shared memory.
struct alignas(4 * VEC) Pack { unsigned v[VEC]; };
extern "C" __global__ void crc32(const Pack* __restrict__ records, const unsigned* __restrict__ table, unsigned* __restrict__ sums) {
  constexpr int PACKS = WORDS / VEC;
  __shared__ unsigned copies[256 * COPIES];
  for (int i = threadIdx.x; i < 256 * COPIES; i += blockDim.x) copies[i] = table[i / COPIES];
  __syncthreads();
  int record = blockIdx.x * blockDim.x + threadIdx.x, copy = threadIdx.x % COPIES;
  unsigned crc = ~0u;
#pragma unroll 2
  for (int i = 0; i < PACKS; i++) {
    Pack pack = records[record * PACKS + i];
#pragma unroll
    for (int k = 0; k < VEC; k++) {
      crc ^= pack.v[k];
#pragma unroll
      for (int byte = 0; byte < 4; byte++) crc = copies[(crc & 255) * COPIES + copy] ^ crc >> 8;
    }
  }
  sums[record] = ~crc;
}
