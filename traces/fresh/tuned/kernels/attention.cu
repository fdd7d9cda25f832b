// Attention for one new token: a block for each head, and LANES threads for each cached key.
constexpr int HEAD_SIZE = 64;

extern "C" __global__ void attention(const float* __restrict__ queries, const float* __restrict__ keys,
                                     const float* __restrict__ values, float* __restrict__ out) {
  __shared__ float query[HEAD_SIZE], scores[TOKENS], partial[BLOCK];
  int thread = threadIdx.x;
  keys += blockIdx.x * TOKENS * HEAD_SIZE;
  values += blockIdx.x * TOKENS * HEAD_SIZE;
  if (thread < HEAD_SIZE) query[thread] = queries[blockIdx.x * HEAD_SIZE + thread];
  __syncthreads();

  for (int token = thread / LANES; token < TOKENS; token += BLOCK / LANES) {
    float dot = 0;
    for (int k = 0; k < HEAD_SIZE; k += LANES)
      dot += query[k + thread % LANES] * keys[token * HEAD_SIZE + k + thread % LANES];
    for (int distance = LANES / 2; distance; distance /= 2) dot += __shfl_xor_sync(~0u, dot, distance);
    if (thread % LANES == 0) scores[token] = dot * 0.125f;
  }
  __syncthreads();

  if (thread < 32) {
    float largest = -INFINITY, total = 0;
    for (int token = thread; token < TOKENS; token += 32) largest = fmaxf(largest, scores[token]);
    for (int distance = 16; distance; distance /= 2) largest = fmaxf(largest, __shfl_xor_sync(~0u, largest, distance));
    for (int token = thread; token < TOKENS; token += 32) total += scores[token] = __expf(scores[token] - largest);
    for (int distance = 16; distance; distance /= 2) total += __shfl_xor_sync(~0u, total, distance);
    for (int token = thread; token < TOKENS; token += 32) scores[token] /= total;
  }
  __syncthreads();

  float sum = 0;
  for (int token = thread / HEAD_SIZE; token < TOKENS; token += BLOCK / HEAD_SIZE)
    sum += scores[token] * values[token * HEAD_SIZE + thread % HEAD_SIZE];
  partial[thread] = sum;
  __syncthreads();
  if (thread < HEAD_SIZE) {
    for (int other = HEAD_SIZE; other < BLOCK; other += HEAD_SIZE) sum += partial[other + thread];
    out[blockIdx.x * HEAD_SIZE + thread] = sum;
  }
}
