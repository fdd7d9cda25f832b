// Inserts keys into a blocked Bloom filter, two bits in each of a block's four words, with LANES threads to a key.
extern "C" __global__ void bloom_insert(const unsigned long long* __restrict__ keys, unsigned long long* __restrict__ filter) {
  int thread = blockIdx.x * THREADS + threadIdx.x;
  unsigned long long hash = keys[thread / LANES] * 0x9e3779b97f4a7c15ull;
  hash = (hash ^ hash >> 32) * 0xbf58476d1ce4e5b9ull;
  unsigned block = __umulhi(hash >> 32, BLOCKS);
#pragma unroll
  for (int k = 0; k < 4; k += LANES) {
    unsigned word = k + thread % LANES, bits = unsigned(hash) * (0x47b6137bu + word * 0x44974d92u);
    atomicOr(&filter[4 * block + word], 1ull << (bits >> 26) | 1ull << (bits >> 20 & 63));
  }
}
