// What a trip through a loop costs with no call (MODE 0), a direct call (1), a call through a
// pointer (2) and a jump table (3).
__device__ __noinline__ float half(float x) { return x * 0.5f; }
__device__ __noinline__ float twice(float x) { return x * 2.0f; }
typedef float (*Fn)(float);
__device__ Fn table[2] = {half, twice};

extern "C" __global__ void calls(const float* in, float* out, int which, int n) {
  float sum = threadIdx.x;
#if MODE == 2
  Fn f = table[which];
#endif
#pragma unroll 1
  for (int i = 0; i < n; i++) {
#if MODE == 0
    sum = sum * 0.5f;
#elif MODE == 1
    sum = half(sum);
#elif MODE == 2
    sum = f(sum);
#else
    switch ((i + which) & 7) {
      case 0: sum = sinf(sum * 1e-9f); break;
      case 1: out[64] = sum; break;
      case 2: sum += 3; out[65] = 1; break;
      case 3: sum *= sum; out[66] = 2; break;
      case 4: out[67] = sum * 3; break;
      case 5: sum -= 1; out[68] = 1; break;
      case 6: sum = -sum; out[69] = 4; break;
      default: out[70] = 5;
    }
#endif
  }
  out[threadIdx.x] = sum;
}
