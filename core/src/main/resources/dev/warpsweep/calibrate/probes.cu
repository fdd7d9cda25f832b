// The kernels of `warpsweep calibrate`. Every parameter has 64 bits. A kernel that times itself
// writes its cycles to out[0], and to out[1] whatever keeps the compiler from dropping its work.
using u64 = unsigned long long;

// Runs `step` untimed, then timed. The loop is unrolled so that its own instructions hardly count.
template <class Step> __device__ u64 cycles(u64 warm_up, u64 steps, Step step) {
  u64 start = 0;
#pragma unroll 1
  for (int timed = 0; timed < 2; timed++) {
    int count = timed ? steps : warm_up;
    __syncthreads();
    start = clock64();
#pragma unroll 1
    for (int i = 0; i < count; i += 32)
#pragma unroll
      for (int j = 0; j < 32; j++) step();
  }
  __syncthreads();
  return clock64() - start;
}

extern "C" __global__ void empty() {}

extern "C" __global__ void clock_rate(u64* out, u64 ns) {
  u64 first, now, start = clock64();
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(first));
  do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)); while (now - first < ns);
  out[0] = clock64() - start;
  out[1] = now - first;
}

// Makes each 128-byte line point to the next, round a ring.
extern "C" __global__ void link_lines(u64* ring, u64 lines) {
  u64 line = blockIdx.x * (u64)blockDim.x + threadIdx.x;
  if (line < lines) ring[16 * line] = (u64)(ring + 16 * ((line + 1) % lines));
}

extern "C" __global__ void chase_global(u64* out, u64 warm_up, u64 steps, u64 at) {
  out[0] = cycles(warm_up, steps, [&] { asm volatile("ld.global.ca.u64 %0, [%0];" : "+l"(at)); });
  out[1] = at;
}

extern "C" __global__ void chase_shared(u64* out, u64 warm_up, u64 steps, u64) {
  __shared__ unsigned self[32];
  unsigned at = self[threadIdx.x] = __cvta_generic_to_shared(self + threadIdx.x);
  out[0] = cycles(warm_up, steps, [&] { asm volatile("ld.volatile.shared.u32 %0, [%0];" : "+r"(at)); });
  out[1] = at;
}

extern "C" __global__ void chase_texture(u64* out, u64 warm_up, u64 steps, cudaTextureObject_t zeros) {
  float at = threadIdx.x;
  out[0] = cycles(warm_up, steps, [&] { at = tex2D<float>(zeros, at, at); });
  out[1] = at;
}

// Eight chains of one instruction in each thread, which keep its pipe full.
#define PIPE(name, T, instruction, constraint)                                             \
  extern "C" __global__ void name(u64* out, u64 warm_up, u64 steps, u64 seed) {            \
    T x[8], sum = 0;                                                                       \
    for (int i = 0; i < 8; i++) x[i] = seed + threadIdx.x + i;                             \
    out[0] = cycles(warm_up, steps, [&] {                                                  \
      _Pragma("unroll") for (int i = 0; i < 8; i++)                                        \
        asm volatile(instruction : "+" constraint(x[i]) : constraint(x[(i + 4) % 8]));     \
    });                                                                                    \
    for (int i = 0; i < 8; i++) sum += x[i];                                               \
    out[1] = sum;                                                                          \
  }

PIPE(pipe_fp32, float, "fma.rn.f32 %0, %0, %0, %1;", "f")
PIPE(pipe_fp64, double, "fma.rn.f64 %0, %0, %0, %1;", "d")
PIPE(pipe_int, unsigned, "shf.l.wrap.b32 %0, %0, %1, 3;", "r")
PIPE(pipe_special, float, "ex2.approx.ftz.f32 %0, %1;", "f")

// Each thread reads 64 bytes.
extern "C" __global__ void read_all(const uint4* in, u64* out) {
  unsigned seen = 0;
  for (int i = 0; i < 4; i++) {
    uint4 v = in[(4ull * blockIdx.x + i) * blockDim.x + threadIdx.x];
    seen ^= v.x ^ v.y ^ v.z ^ v.w;
  }
  if (seen == 0x5eed) out[1] = seen;
}
