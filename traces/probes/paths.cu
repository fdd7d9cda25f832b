// Ways in which the lanes of a warp part and meet again, and instructions that take time but move
// no data. MODE chooses one.
#include <cuda_fp16.h>

#define T (blockIdx.x * blockDim.x + threadIdx.x)

__device__ __noinline__ int fib(int n, const int* p) {
  return n < 2 ? p[n] : fib(n - 1, p + 1) + fib(n - 2, p);
}

extern "C" __global__ void paths(const int* in, int* out) {
  int v = in[T], s = 0;
#if MODE == 0  // Lanes leave a loop in different trips.
  for (int i = 0; i < v; i++) {
    if (in[i + T] % 7 == 0) break;
    if (in[i] & v & 1) continue;
    s += in[2 * i];
  }
#elif MODE == 1  // A jump table.
  switch (v % 8) {
    case 0: s = in[1]; break;
    case 1: s = in[T + 2] * 3; out[1] = 1; break;
    case 2: s = in[5] ^ in[v];
    case 3: s += in[7]; break;
    case 5: return;
    case 6: s = in[v + 9]; break;
    default: s = 4;
  }
#elif MODE == 2  // The slow paths of divisions and roots.
  s = (float)(v % 3) / (in[T + 1] % 50) + sqrtf(v % 5 * 1e-39f) + (double)(v % 4) / (in[T + 2] + 1) +
      sqrt((double)(v % 9)) + 1.f / (v % 6);
#elif MODE == 3  // Recursion to a depth that differs between lanes.
  s = fib(v % 6, in + T);
#elif MODE <= 6  // Shared float atomics, which are retried: by address, then by bank.
  __shared__ float f[1024];
  f[threadIdx.x] = 0;
  __syncwarp();
#if MODE == 4
  atomicAdd(f + threadIdx.x % 8, v);
#elif MODE == 5
  atomicAdd(f + threadIdx.x * 4 % 128, v);
#else
  atomicAdd(f + threadIdx.x * 32, v);
#endif
  __syncwarp();
  s = f[v % 8];
#elif MODE == 7  // Ways out of two loops at once.
  for (int i = 0; i < 20; i++) {
    if (in[T + i] == 3) return;
    for (int j = 0; j < in[i + T] % 3; j++) {
      if (in[j + v] == 5) goto done;
      s += in[j];
    }
  }
done:
  s += in[s & 63];
#elif MODE == 8  // Votes within groups of four lanes.
  unsigned group = 15u << (threadIdx.x & 28);
  for (int r = 0; r < 3 + in[T / 4] % 3; r++) {
    s += __ballot_sync(group, (v + r) & 4);
    s += __shfl_xor_sync(group, s, 1);
    s += __reduce_add_sync(group, s);
    s += __match_any_sync(group, (v + r) & 1);
  }
#elif MODE == 9  // A shuffle and a barrier after a branch.
  if (v & 1) {
    s = in[v];
    if (s & 1) out[s] = in[s + 1];
  } else {
    while (v > 3) v = (v + in[v] % 3) / 2;
  }
  s += __shfl_down_sync(~0u, v, 1);
  __syncthreads();
#elif MODE == 10  // Slow paths that only some lanes take.
  s = ((long long)v << (v % 40)) % (in[T + 1] + 1LL) + sinf(v * 1e4f);
#elif MODE == 11
  atomicAdd((__half2*)out + v, __floats2half2_rn(1, 2));
#elif MODE == 12
  for (int i = 0; i < 10; i++) __nanosleep(100000);
#elif MODE == 13
  for (int i = 0; i < 100; i++) __nanosleep(1000);
#elif MODE == 14
  for (int i = 0; i < 100; i++) __nanosleep(100);
#elif MODE == 15
  for (int i = 0; i < 100; i++) __nanosleep(3000);
#elif MODE == 16
  for (int i = 0; i < 100; i++) __nanosleep(0);
#elif MODE == 17
  asm volatile("prefetch.global.L2::evict_last [%0];" ::"l"(in + 64 * T + 8192));
#elif MODE == 18
  asm volatile("prefetch.global.L2 [%0];" ::"l"(in + 64 * T + 8192));
#elif MODE == 19
  for (int i = 0; i < 100; i++) __nanosleep(20);
#elif MODE == 20
  for (int i = 0; i < 100; i++) __nanosleep(600);
#endif
  out[T] = s;
}
