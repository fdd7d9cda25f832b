// Counts triangles per node: LANES threads take an edge and search one end's sorted neighbours for the other's.
// Neighbour k is stored relative to the k-th of DEGREE equal ranges of nodes, so every list is sorted.
__device__ inline int neighbour(const int* lists, int node, int k) {
  return k * (NODES / DEGREE) + lists[node * DEGREE + k];
}
extern "C" __global__ void triangle_count(const int* __restrict__ lists, int* __restrict__ triangles) {
  int edge = (blockIdx.x * THREADS + threadIdx.x) / LANES, lane = threadIdx.x % LANES, found = 0;
  int source = edge / DEGREE, target = neighbour(lists, source, edge % DEGREE);
  for (int k = lane; k < DEGREE; k += LANES) {
    int wanted = neighbour(lists, source, k), low = 0, high = DEGREE;
    while (low < high) {
      int middle = (low + high) / 2, candidate = neighbour(lists, target, middle);
      if (candidate == wanted) {
        found++;
        break;
      }
      if (candidate < wanted) low = middle + 1;
      else high = middle;
    }
  }
  for (int offset = LANES / 2; offset > 0; offset /= 2) found += __shfl_xor_sync(~0u, found, offset);
  if (lane == 0 && found > 0) atomicAdd(&triangles[source], found);
}
