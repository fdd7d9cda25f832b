// Distances from a query to product-quantised vectors of 16 byte codes, ITEMS vectors per thread.
// STAGED copies the query's table of partial distances to shared memory.
constexpr int PARTS = 16, CENTROIDS = 256;
struct alignas(16) Codes { unsigned char code[PARTS]; };
extern "C" __global__ void pq_scan(const Codes* __restrict__ vectors, const float4* __restrict__ table,
                                   float* __restrict__ distances) {
  __shared__ float4 staged[STAGED ? PARTS * CENTROIDS / 4 : 1];
  if (STAGED) {
    for (int i = threadIdx.x; i < PARTS * CENTROIDS / 4; i += blockDim.x) staged[i] = table[i];
    __syncthreads();
  }
  const float* partial = reinterpret_cast<const float*>(STAGED ? staged : table);
#pragma unroll 2
  for (int k = 0; k < ITEMS; k++) {
    int i = (blockIdx.x * ITEMS + k) * blockDim.x + threadIdx.x;
    Codes codes = vectors[i];
    float distance = 0;
#pragma unroll
    for (int part = 0; part < PARTS; part++) distance += partial[part * CENTROIDS + codes.code[part]];
    distances[i] = distance;
  }
}
