// Samples paths through a graph with padded adjacency lists, WALKS per thread, and stores them by walker or by step.
extern "C" __global__ void random_walk(const unsigned char* __restrict__ lastEdge, const int* __restrict__ edges, int* __restrict__ paths) {
  int first = blockIdx.x * blockDim.x * WALKS + threadIdx.x, node[WALKS];
  unsigned state[WALKS];
  for (int k = 0; k < WALKS; k++) node[k] = first + k * blockDim.x, state[k] = node[k] * 2654435761u;
#pragma unroll 1
  for (int step = 0; step < STEPS; step++) {
#pragma unroll
    for (int k = 0; k < WALKS; k++) {
      int walker = first + k * blockDim.x;
      state[k] = state[k] * 1664525u + 1013904223u;
      node[k] = edges[node[k] * DEGREE + __umulhi(state[k], lastEdge[node[k]] + 1u)];
      paths[BY_STEP ? step * WALKERS + walker : walker * STEPS + step] = node[k];
    }
  }
}
