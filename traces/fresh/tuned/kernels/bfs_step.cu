// One level of a breadth-first search: LANES threads mark the unvisited neighbours of each frontier vertex.
extern "C" __global__ void bfs_step(const int* levels, const int* degrees, const int* edges, unsigned* next_frontier,
                                    int level) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x, vertex = thread / LANES;
  if (levels[vertex] != level) return;
  int degree = degrees[vertex];
  for (int edge = thread % LANES; edge < degree; edge += LANES) {
    int neighbour = edges[vertex * MAX_DEGREE + edge];
    if (levels[neighbour] > level) atomicOr(&next_frontier[neighbour / 32], 1u << neighbour % 32);
  }
}
