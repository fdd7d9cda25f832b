// What real kernels do beyond the reference set, on inputs small enough for a test.
#include <cassert>
#include <cstdio>
#include <cuda_pipeline.h>
#include <mma.h>

__device__ int rank() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ __noinline__ int pick(const int* values, int index) { return values[index & 7]; }

__device__ __noinline__ int descend(int depth, int key) {
  int own[8];
  for (int i = 0; i < 8; i++) own[i] = key + i * depth;
  return depth == 0 ? own[key & 7] : descend(depth - 1, key + 1) + pick(own, key);
}

__global__ void recursion(const int* in, int* out) {
  int first[8];
  for (int i = 0; i < 8; i++) first[i] = in[i];
  out[rank()] = descend(in[rank()] % 4, pick(first, threadIdx.x));
}

__device__ __noinline__ int twice(const int* p) { return 2 * *p; }
__device__ __noinline__ int next(const int* p) { return p[1]; }
__device__ int (*choices[2])(const int*) = {twice, next};

__global__ void indirect(const int* in, int* out) {
  out[rank()] = choices[in[rank()] & 1](in + threadIdx.x);
}

__global__ void talks(const int* in, int* out) {
  assert(in[rank()] >= 0);
  if (rank() == 3) printf("thread 3 has %d\n", in[3]);
  out[rank()] = 1;
}

__global__ void leaves_early(const int* in, int* out) {
  __shared__ char odd[67];
  __shared__ double wide[70];
  extern __shared__ int dynamic[];
  if (threadIdx.x >= 67) return;
  odd[threadIdx.x] = in[rank()];
  wide[threadIdx.x] = in[rank()];
  dynamic[threadIdx.x] = in[rank()];
  __syncthreads();
  int other = in[rank()] % 67;
  out[rank()] = odd[other] + wide[other] + dynamic[other];
}

__global__ void copies_ahead(const int* in, int* out) {
  __shared__ int4 tile[80];
  asm volatile("prefetch.global.L2 [%0];" ::"l"(in + rank()));
  int bytes = threadIdx.x < 50 ? 16 : 0;
  unsigned to = __cvta_generic_to_shared(tile + threadIdx.x);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(in + 4 * threadIdx.x), "r"(bytes));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  out[rank()] = tile[79 - threadIdx.x].y;
}

__constant__ int steps[16] = {3, 1, 4, 1, 5, 9, 2, 6};
__constant__ char flags[5] = {1, 0, 1};
__device__ int order[320];

__global__ void writes_order(const int* in, int*) { order[rank()] = in[rank()] + steps[in[rank()] % 8] + flags[rank() % 5]; }
__global__ void follows_order(const int* in, int* out) { out[rank()] = in[order[rank()]]; }

struct Weights { int of[6]; };
__global__ void indexes_parameter(const Weights w, const int* in, int* out) { out[rank()] = w.of[in[rank()] % 6]; }
__global__ void points_at_parameter(const __grid_constant__ Weights w, const int* in, int* out) {
  out[rank()] = pick(w.of, in[rank()] % 6);
}

__global__ void tiles(const half* a, float* c) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> fa;
  fragment<matrix_b, 16, 16, 16, half, col_major> fb;
  fragment<accumulator, 16, 16, 16, float> fc;
  fill_fragment(fc, 0);
  load_matrix_sync(fa, a + blockIdx.x * 16, 64);
  load_matrix_sync(fb, a, 32);
  mma_sync(fc, fa, fb, fc);
  store_matrix_sync(c + blockIdx.x * 256, fc, 16, mem_row_major);
}

__global__ void images(cudaTextureObject_t line, cudaTextureObject_t cube, cudaSurfaceObject_t canvas) {
  float u = threadIdx.x * 0.043f - 0.6f;
  float value = tex1D<float>(line, u) + tex3D<float>(cube, threadIdx.x * 0.3f - 1, blockIdx.x + 0.2f, 2.7f);
  surf2Dwrite(value + surf2Dread<float>(canvas, 4 * threadIdx.x, blockIdx.x), canvas, 4 * threadIdx.x, blockIdx.x);
}

__global__ void overruns(const int* in, int* out) { out[rank() + (rank() == 170 ? 150 : 0)] = in[rank()]; }
__global__ void misaligns(const int* in, int* out) { out[rank()] = *(const int*)((const char*)in + (rank() == 5 ? 2 : 0)); }
__global__ void asserts(const int* in, int* out) { assert(rank() != 81); out[rank()] = in[rank()]; }
__global__ void overruns_shared(const int* in, int* out) {
  __shared__ int tile[80];
  tile[threadIdx.x] = in[rank()];
  __syncthreads();
  out[rank()] = tile[rank() == 9 ? 100000 + in[0] * 0 + blockIdx.x : 79 - threadIdx.x];
}
__global__ void endless(const volatile int* in, int* out) {
  while (in[rank()] >= 0) out[rank()]++;
}

__global__ void in_groups(const int* in, int* out) {
  unsigned group = 15u << (threadIdx.x & 28);
  int value = in[rank()];
  out[rank()] = __ballot_sync(group, value & 1) + __match_any_sync(group, value & 6);
}
