// One PageRank step: LANES threads add a node's share of rank to each of its successors.
extern "C" __global__ void pagerank_push(const int* __restrict__ degrees, const int* __restrict__ successors, const float* __restrict__ rank, float* next) {
  int node = (blockIdx.x * THREADS + threadIdx.x) / LANES, degree = degrees[node];
  if (degree == 0) return;
  float share = 0.85f * rank[node] / degree;
  for (int k = threadIdx.x % LANES; k < degree; k += LANES) atomicAdd(next + successors[node * SLOTS + k], share);
}
