// PageRank of a random graph, as an ordinary CUDA program: nvcc -O2 -lineinfo -arch=native pagerank.cu -o pagerank
#include <cstdio>
#include <nvtx3/nvToolsExt.h>
#include <vector>

constexpr int PAGES = 8192, LINKS = 8 * PAGES, ROUNDS = 10, THREADS = 128;
constexpr float DAMPING = 0.85f;

__global__ void count_links(const int *sources, int *links_out) {
  atomicAdd(&links_out[sources[blockIdx.x * blockDim.x + threadIdx.x]], 1);
}

__global__ void share_rank(const float *rank, const int *links_out, float *share) {
  int page = blockIdx.x * blockDim.x + threadIdx.x;
  share[page] = rank[page] / max(links_out[page], 1);
}

__global__ void gather_rank(const int *first_link, const int *sources, const float *share, float *rank) {
  int page = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int link = first_link[page]; link < first_link[page + 1]; link++) {
    sum += share[sources[link]];
  }
  rank[page] = (1 - DAMPING) / PAGES + DAMPING * sum;
}

template <typename T> T *upload(const std::vector<T> &values) {
  T *copy;
  cudaMalloc(&copy, values.size() * sizeof(T));
  cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return copy;
}

int main() {
  // Pages take turns at 4 and 12 incoming links.
  std::vector<int> starts(PAGES + 1), linking(LINKS);
  for (int page = 0; page <= PAGES; page++) starts[page] = 8 * page - 4 * (page % 2);
  unsigned random = 1;
  for (int &source : linking) source = (random = random * 1664525 + 1013904223) >> 19;
  std::vector<float> ranks(PAGES, 1.0f / PAGES);

  int *first_link = upload(starts), *sources = upload(linking), *links_out;
  float *rank = upload(ranks), *share;
  cudaMalloc(&links_out, PAGES * sizeof(int));
  cudaMalloc(&share, PAGES * sizeof(float));

  nvtxRangePushA("prepare");
  cudaMemset(links_out, 0, PAGES * sizeof(int));
  count_links<<<LINKS / THREADS, THREADS>>>(sources, links_out);
  nvtxRangePop();

  nvtxRangePushA("iterate");
  for (int round = 0; round < ROUNDS; round++) {
    share_rank<<<PAGES / THREADS, THREADS>>>(rank, links_out, share);
    gather_rank<<<PAGES / THREADS, THREADS>>>(first_link, sources, share, rank);
  }
  nvtxRangePop();

  cudaMemcpy(ranks.data(), rank, PAGES * sizeof(float), cudaMemcpyDeviceToHost);
  printf("rank of page 1: %.6g\n", ranks[1]);
  return cudaGetLastError() != cudaSuccess;
}
