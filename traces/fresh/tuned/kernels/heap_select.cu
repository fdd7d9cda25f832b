// Keeps the KEPT nearest candidates of each query in a binary heap per thread, in local or, if SHARED_HEAP, shared
// memory, and writes them in order.
struct alignas(8) Entry { float distance; int index; };
constexpr int STRIDE = SHARED_HEAP ? THREADS : 1;
__device__ inline void replaceRoot(Entry* heap, int size, Entry entry) {
  int at = 0;
  for (int child = 1; child < size; child = 2 * at + 1) {
    Entry larger = heap[child * STRIDE];
    if (child + 1 < size) {
      Entry sibling = heap[(child + 1) * STRIDE];
      if (sibling.distance > larger.distance) larger = sibling, child++;
    }
    if (larger.distance <= entry.distance) break;
    heap[at * STRIDE] = larger;
    at = child;
  }
  heap[at * STRIDE] = entry;
}
extern "C" __global__ void heap_select(const float* __restrict__ distances, int* __restrict__ nearest) {
#if SHARED_HEAP
  __shared__ Entry heaps[KEPT * THREADS];
  Entry* heap = heaps + threadIdx.x;
#else
  Entry heap[KEPT];
#endif
  int query = blockIdx.x * THREADS + threadIdx.x;
  for (int k = 0; k < KEPT; k++) heap[k * STRIDE] = {INFINITY, -1};
  for (int i = 0; i < CANDIDATES; i++) {
    float distance = distances[i * QUERIES + query];
    if (distance < heap[0].distance) replaceRoot(heap, KEPT, {distance, i});
  }
  for (int size = KEPT - 1; size >= 0; size--) {
    nearest[size * QUERIES + query] = heap[0].index;
    replaceRoot(heap, size, heap[size * STRIDE]);
  }
}
