// One Jones-Plassmann round: an uncoloured node that outranks its uncoloured neighbours takes the first free colour.
// Neighbours lie within BAND nodes; the padded lists are stored by node or BY_SLOT. Colours below 16 mean uncoloured.
extern "C" __global__ void colouring_round(const unsigned char* __restrict__ degrees, const int* __restrict__ offsets, const unsigned* __restrict__ ranks,
                                           const unsigned char* __restrict__ colours, unsigned char* __restrict__ next, int* __restrict__ remaining) {
  int node = blockIdx.x * THREADS + threadIdx.x, colour = colours[node];
  if (colour < 16) {
    unsigned rank = ranks[node], taken = 0;
    int degree = degrees[node], slot = 0;
    for (; slot < degree; slot++) {
      int other = (node + 1 + offsets[BY_SLOT ? slot * NODES + node : node * SLOTS + slot]) % NODES, theirs = colours[other];
      if (theirs >= 16) taken |= 1u << (theirs - 16);
      else if (ranks[other] > rank) break;
    }
    if (slot == degree) colour = 15 + __ffs(~taken);
  }
  next[node] = colour;
  int waiting = __syncthreads_count(colour < 16);
  if (threadIdx.x == 0) atomicAdd(remaining, waiting);
}
