// The assignment step of k-means. SPACE keeps the centroids in global (0), shared (1) or constant (2) memory.
__constant__ float constant_centroids[CLUSTERS * FEATURES];

extern "C" __global__ void nearest_centroid(const float* __restrict__ points, const float* __restrict__ centroids,
                                            int* __restrict__ labels, int count) {
#if SPACE == 1
  __shared__ float table[CLUSTERS * FEATURES];
  for (int i = threadIdx.x; i < CLUSTERS * FEATURES; i += blockDim.x) table[i] = centroids[i];
  __syncthreads();
#else
  const float* table = SPACE == 0 ? centroids : constant_centroids;
#endif
  int point = blockIdx.x * blockDim.x + threadIdx.x, best = 0;
  float own[FEATURES], nearest = INFINITY;
  for (int f = 0; f < FEATURES; f++) own[f] = points[f * count + point];
#pragma unroll 2
  for (int cluster = 0; cluster < CLUSTERS; cluster++) {
    float distance = 0;
    for (int f = 0; f < FEATURES; f++) {
      float difference = own[f] - table[cluster * FEATURES + f];
      distance += difference * difference;
    }
    if (distance < nearest) {
      nearest = distance;
      best = cluster;
    }
  }
  labels[point] = best;
}
