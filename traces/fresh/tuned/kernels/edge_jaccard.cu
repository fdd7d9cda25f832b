// Jaccard similarity of each edge's two ends from their 1024-bit neighbourhood sketches, with a tile of LANES threads to an edge.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
extern "C" __global__ void edge_jaccard(const int* __restrict__ targets, const uint4* __restrict__ sketches, float* __restrict__ similarity) {
  auto tile = cg::tiled_partition<LANES>(cg::this_thread_block());
  int edge = (blockIdx.x * THREADS + threadIdx.x) / LANES, source = edge / DEGREE, target = targets[edge], both = 0, either = 0;
#pragma unroll
  for (int k = 0; k < 8; k += LANES) {
    uint4 a = sketches[source * 8 + k + tile.thread_rank()], b = sketches[target * 8 + k + tile.thread_rank()];
    both += __popc(a.x & b.x) + __popc(a.y & b.y) + __popc(a.z & b.z) + __popc(a.w & b.w);
    either += __popc(a.x | b.x) + __popc(a.y | b.y) + __popc(a.z | b.z) + __popc(a.w | b.w);
  }
  both = cg::reduce(tile, both, cg::plus<int>());
  either = cg::reduce(tile, either, cg::plus<int>());
  if (tile.thread_rank() == 0) similarity[edge] = __fdividef(both, max(either, 1));
}
