// One 512-point radix-2 FFT per block, in shared memory, with or without padding against bank conflicts.
__device__ inline int at(int i) { return i + PAD * (i / 16); }
extern "C" __global__ void fft(const float2* __restrict__ in, float2* __restrict__ out) {
  __shared__ float2 data[512 + PAD * 32];
  for (int i = threadIdx.x; i < 512; i += THREADS) data[at(i)] = in[blockIdx.x * 512 + i];
  __syncthreads();
  for (int span = 256; span > 0; span /= 2) {
    for (int i = threadIdx.x; i < 256; i += THREADS) {
      int k = i & (span - 1), low = 2 * i - k;
      float2 a = data[at(low)], b = data[at(low + span)];
      float s, c, re = a.x - b.x, im = a.y - b.y;
      __sincosf(-3.14159265f / span * k, &s, &c);
      data[at(low)] = make_float2(a.x + b.x, a.y + b.y);
      data[at(low + span)] = make_float2(re * c - im * s, re * s + im * c);
    }
    __syncthreads();
  }
  for (int i = threadIdx.x; i < 512; i += THREADS) out[blockIdx.x * 512 + i] = data[at(__brev(i) >> 23)];
}
