// Gives each active node its neighbours' commonest label and counts the nodes per label. A thread votes over a local
// array or, if COOPERATIVE, a tile of SLOTS threads votes with match_any.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
extern "C" __global__ void label_propagation(const unsigned char* __restrict__ missing,
                                             const int* __restrict__ neighbours, const int* __restrict__ labels,
                                             int* __restrict__ chosen, int* __restrict__ sizes) {
  int node = (blockIdx.x * THREADS + threadIdx.x) / (COOPERATIVE ? SLOTS : 1), degree = SLOTS - missing[node];
#if COOPERATIVE
  auto tile = cg::tiled_partition<SLOTS>(cg::this_thread_block());
  int slot = tile.thread_rank(), label = slot < degree ? labels[neighbours[node * SLOTS + slot]] : -1;
  int votes = __popc(tile.match_any(label));
  int best = cg::reduce(tile, label < 0 ? 0 : votes * LABELS + label, cg::greater<int>());
  if (slot != 0) return;
#else
  int seen[SLOTS], best = 0;
  for (int slot = 0; slot < degree; slot++) {
    int label = labels[neighbours[node * SLOTS + slot]], votes = 1;
    for (int earlier = 0; earlier < slot; earlier++) votes += seen[earlier] == label;
    seen[slot] = label;
    best = max(best, votes * LABELS + label);
  }
#endif
  chosen[node] = best % LABELS;
  atomicAdd(&sizes[best % LABELS], 1);
}
