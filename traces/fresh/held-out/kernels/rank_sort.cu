// Argsorts rows of 256 keys by counting the smaller ones, OWN keys per thread. STAGED puts the row in shared memory.
constexpr int LENGTH = 256, THREADS = LENGTH / OWN;
__device__ inline unsigned tagged(unsigned key, int index) { return key * LENGTH + index; }
extern "C" __global__ void rank_sort(const unsigned* __restrict__ keys, unsigned char* __restrict__ order) {
  __shared__ __align__(16) unsigned staged[LENGTH];
  const unsigned* row = keys + blockIdx.x * LENGTH;
  unsigned own[OWN];
  int rank[OWN] = {};
  for (int k = 0; k < OWN; k++) {
    int index = k * THREADS + threadIdx.x;
    own[k] = tagged(row[index], index);
    if (STAGED) staged[index] = own[k];
  }
  if (STAGED) __syncthreads();
#pragma unroll 4
  for (int i = 0; i < LENGTH; i += 4) {
    uint4 other = *reinterpret_cast<const uint4*>((STAGED ? staged : row) + i);
    if (!STAGED) other = {tagged(other.x, i), tagged(other.y, i + 1), tagged(other.z, i + 2), tagged(other.w, i + 3)};
    for (int k = 0; k < OWN; k++)
      rank[k] += (other.x < own[k]) + (other.y < own[k]) + (other.z < own[k]) + (other.w < own[k]);
  }
  for (int k = 0; k < OWN; k++) order[blockIdx.x * LENGTH + rank[k]] = k * THREADS + threadIdx.x;
}
