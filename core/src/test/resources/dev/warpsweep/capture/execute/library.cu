// Kernels whose outputs LibraryKernelsTest checks.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <mma.h>

#include <cassert>
#include <cstdio>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>

namespace cg = cooperative_groups;

__global__ void sort_and_scan(const int* in, int* out) {
  int keys[2] = {in[2 * threadIdx.x], in[2 * threadIdx.x + 1]};
  cub::BlockRadixSort<int, 128, 2>().Sort(keys, 0, 8);
  __syncthreads();
  cub::BlockScan<int, 128>().InclusiveSum(keys, keys);
  out[2 * threadIdx.x] = keys[0];
  out[2 * threadIdx.x + 1] = keys[1];
}

__global__ void groups(const int* in, int* out) {
#if __CUDA_ARCH__ < 800
  __shared__ cg::block_tile_memory<128> scratch;
  auto block = cg::this_thread_block(scratch);
#else
  auto block = cg::this_thread_block();
#endif
  int value = in[threadIdx.x];
  int peers = cg::reduce(cg::labeled_partition(cg::tiled_partition<32>(block), value % 3), 1, cg::plus<int>());
  out[threadIdx.x] = 1000 * cg::reduce(cg::tiled_partition<64>(block), value, cg::plus<int>()) + peers;
}

struct Mixed {
  signed char small;
  short index;
  int table[5];
};

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ __noinline__ int negate(int n) { return -n; }
__device__ int (*choices[2])(int) = {fibonacci, negate};
__device__ __noinline__ Mixed make(int t) { return {-3, short(t % 5), {t, t + 10, t + 20, t + 30, t + 40}}; }
__device__ __noinline__ int pick(Mixed m) { return m.table[m.index] + m.small; }

__global__ void calls(const int* in, int* out) {
  int t = threadIdx.x;
  out[t] = choices[t % 2](in[t] % 8) + pick(make(t));
}

struct Shape {
  __device__ virtual int corners() const { return 0; }
  __device__ virtual ~Shape() {}
};
struct Square : Shape {
  __device__ int corners() const override { return 4; }
};
__device__ __noinline__ int corners_of(const Shape* shape) { return shape->corners(); }

__global__ void virtuals(const int* in, int* out) {
  Shape round;
  Square square;
  out[corners_of(threadIdx.x % 2 ? &square : &round)] = 1;
}

__global__ void asserts(const int* in, int* out) { assert(threadIdx.x != 77); }

__global__ void prints(const int* in, int* out) {
  printf("%d %f\n", in[threadIdx.x], 0.5);
  out[threadIdx.x] = threadIdx.x;
}

__global__ void unrolled(const int* in, int* out) {
  int sum = 0;
#pragma unroll UNROLL
  for (int i = 0; i < blockDim.x; i++) sum += in[i];
  *out = sum;
}

int old_host_code(cudaDeviceProp p) { return cudaThreadSynchronize() + cudaGetDeviceProperties(&p, 0) + p.clockRate; }

template <class T>
__device__ void functions(T x, double* out) {
  T values[] = {exp(x), log(x), sin(x * T(0x1p40)), pow(x, T(2.5)), atan(x), cbrt(x)};
  for (int i = 0; i < 6; i++) out[2 * i] = values[i];
}

__global__ void library(const int* in, double* out) {
  double x = in[threadIdx.x] * 0.25 + 0.5;
  functions<double>(x, out + 12 * threadIdx.x);
  functions<float>(x, out + 12 * threadIdx.x + 1);
}

// Both products take two 16 x 16 matrices, by rows, from the 512 inputs.
__shared__ __align__(32) half factors[2][16][16];

__device__ bool stage(const int* in) {
  for (int i = threadIdx.x; i < 512; i += blockDim.x) factors[i / 256][i / 16 % 16][i % 16] = in[i];
  __syncthreads();
  return threadIdx.x < 32;
}

__global__ void by_mma(const int* in, int* out) {
  if (!stage(in)) return;
  int lane = threadIdx.x;
  unsigned a[4], b[4];
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3]) : "l"(&factors[0][lane % 16][lane / 16 * 8]));
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(b[0]), "=r"(b[1]), "=r"(b[2]), "=r"(b[3]) : "l"(&factors[1][lane % 16][lane / 16 * 8]));
  for (int side = 0; side < 2; side++) {
    float c[4] = {};
#if __CUDA_ARCH__ < 800
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%8}, {%0, %1, %2, %3};"
                 "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%6, %7}, {%9}, {%0, %1, %2, %3};"
#else
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
#endif
                 : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[2 * side]), "r"(b[2 * side + 1]));
    for (int i = 0; i < 4; i++) out[(lane / 4 + i / 2 * 8) * 16 + side * 8 + lane % 4 * 2 + i % 2] = c[i];
  }
}

__global__ void by_wmma(const int* in, int* out) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) float by_columns[16][24];
  if (!stage(in)) return;
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, row_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(c, 0);
  load_matrix_sync(a, factors[0][0], 16);
  load_matrix_sync(b, factors[1][0], 16);
  mma_sync(c, a, b, c);
  store_matrix_sync(by_columns[0], c, 24, mem_col_major);
  __syncwarp();
  for (int i = threadIdx.x; i < 256; i += 32) out[i] = by_columns[i % 16][i / 16];
}

// The same product in 8-bit integers.
__global__ void by_integer_wmma(const int* in, int* out) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) signed char narrow[512];
  for (int i = threadIdx.x; i < 512; i += blockDim.x) narrow[i] = in[i];
  __syncthreads();
  fragment<matrix_a, 16, 16, 16, signed char, row_major> a;
  fragment<matrix_b, 16, 16, 16, signed char, row_major> b;
  fragment<accumulator, 16, 16, 16, int> c;
  fill_fragment(c, 0);
  load_matrix_sync(a, narrow, 16);
  load_matrix_sync(b, narrow + 256, 16);
  mma_sync(c, a, b, c);
  store_matrix_sync(out, c, 16, mem_row_major);
}

using Image = unsigned long long;

__global__ void fetch(Image point, Image linear, Image mirrored, Image surface, float* out) {
  out[0] = tex2D<float>(point, 2.9f, 1.0f);
  out[1] = tex2D<float>(point, 9.0f, 9.0f);
  out[2] = tex2D<float>(linear, 2.0f, 1.0f);
  out[3] = tex2D<float>(linear, 0.75f, 0.5f);
  out[4] = tex2D<float>(linear, 4.0f, 1.5f);
  out[5] = tex2D<float>(mirrored, 1.1f, 0.9f);
  out[6] = tex2D<float>(mirrored, -0.1f, 0.1f);
  float4 corners = tex2Dgather<float4>(point, 1.0f, 1.0f);
  out[7] = 1000 * corners.y + 100 * corners.x + 10 * corners.z + corners.w;
  surf2Dwrite(surf2Dread<float>(surface, 8, 0), surface, 12, 1);
  out[8] = surf2Dread<float>(surface, 40, 1, cudaBoundaryModeClamp);
  out[9] = surf2Dread<float>(surface, 40, 1, cudaBoundaryModeZero);
}

// Here each lane has its own image.
__global__ void fetch_by_lane(Image point, Image linear, Image mirrored, Image surface, float* out) {
  out[threadIdx.x] = tex2D<float>(threadIdx.x ? linear : point, 2.0f, 1.0f);
}

__global__ void other_shapes(Image line, Image cube, Image colours, float* out) {
  out[0] = tex1D<float>(line, 5.5f);
  out[1] = tex3D<float>(cube, 1.5f, 0.5f, 1.5f);
  float4 colour = tex2D<float4>(colours, 1.5f, 1.5f);
  out[2] = colour.y;
  out[3] = colour.w;
  out[4] = tex2Dgather<float4>(colours, 1.0f, 1.0f, 2).x;
  out[5] = tex2DLod<float4>(colours, 1.5f, 0.5f, out[9]).x;
  out[6] = tex2DGrad<float4>(colours, 0.5f, 1.5f, {0.25f, 0}, {0, 0.25f}).y;
}

__global__ void overrun(Image point, Image linear, Image mirrored, Image surface, float* out) {
  surf2Dwrite(1.0f, surface, 16, 1);
}
