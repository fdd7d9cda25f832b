// Looks keys up by linear probing, LANES threads to a key. A slot holds a key above two state bits, which are 0 when it is empty.
extern "C" __global__ void hash_probe(const unsigned* __restrict__ table, const unsigned* __restrict__ keys, int* __restrict__ found) {
  int query = (blockIdx.x * THREADS + threadIdx.x) / LANES, lane = threadIdx.x % LANES, leader = threadIdx.x % 32 - lane;
  unsigned group = ((1u << LANES) - 1) << leader, key = keys[query];
  for (unsigned window = __umulhi(key * 2654435761u, SLOTS / LANES) * LANES;; window = (window + LANES) % SLOTS) {
    unsigned slot = table[window + lane];
    bool empty = slot % 4 == 0, match = !empty && slot / 4 == key;
    unsigned stops = LANES == 1 ? (empty || match ? group : 0) : __ballot_sync(group, empty || match) & group;
    if (stops) {
      if (leader + lane == __ffs(stops) - 1) found[query] = match ? int(window + lane) : -1;
      return;
    }
  }
}
