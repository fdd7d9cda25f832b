// One round of Bellman-Ford: LANES threads relax the edges of each active node into the next round's distances.
extern "C" __global__ void bellman_ford(const unsigned char* __restrict__ active, const int* __restrict__ degrees,
                                        const int* __restrict__ targets, const unsigned short* __restrict__ lengths,
                                        const int* __restrict__ distances, int* __restrict__ next,
                                        unsigned char* __restrict__ nextActive) {
  int node = (blockIdx.x * THREADS + threadIdx.x) / LANES;
  if (!active[node]) return;
  int own = distances[node], first = node * SLOTS, end = first + degrees[node];
  for (int edge = first + threadIdx.x % LANES; edge < end; edge += LANES) {
    int target = targets[edge], offered = own + lengths[edge];
    if (offered < distances[target]) {
      atomicMin(&next[target], offered);
      nextActive[target] = 1;
    }
  }
}
