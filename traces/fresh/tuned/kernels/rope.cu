// Rotary position embedding in place, one block per token, heads of 128. Pairs are adjacent or half a head apart.
extern "C" __global__ void rope(float* q, const float* __restrict__ cosines, const float* __restrict__ sines, const int* __restrict__ positions) {
  int position = positions[blockIdx.x];
  for (int i = threadIdx.x; i < HEADS * 64; i += THREADS) {
    int pair = i % 64;
    float* head = q + (blockIdx.x * HEADS + i / 64) * 128;
    int a = INTERLEAVED ? 2 * pair : pair, b = INTERLEAVED ? a + 1 : a + 64;
    float c = cosines[position * 64 + pair], s = sines[position * 64 + pair], u = head[a], v = head[b];
    head[a] = u * c - v * s;
    head[b] = v * c + u * s;
  }
}
