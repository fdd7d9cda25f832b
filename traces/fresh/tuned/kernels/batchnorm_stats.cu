// Sum and sum of squares of each channel of a channels-last tensor; a block takes SLAB rows of BX channels.
extern "C" __global__ void batchnorm_stats(const float* __restrict__ in, float* sums, float* squares) {
  constexpr int BY = 256 / BX;
  __shared__ float partial[2][BY][BX];
  int tx = threadIdx.x, ty = threadIdx.y, channel = blockIdx.x * BX + tx;
  float sum = 0, square = 0;
  for (int row = ty; row < SLAB; row += BY) {
    float value = in[(blockIdx.y * SLAB + row) * CHANNELS + channel];
    sum += value, square += value * value;
  }
  partial[0][ty][tx] = sum, partial[1][ty][tx] = square;
  __syncthreads();
  if (ty > 0) return;
  for (int k = 1; k < BY; k++) sum += partial[0][k][tx], square += partial[1][k][tx];
  atomicAdd(sums + channel, sum);
  atomicAdd(squares + channel, square);
}
