// Kernels of the usual kinds, whose blocks and trips repeat one another. n is 190.

__global__ void stream(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n * 673) data[i] = 2 * data[i + (1 << 20)];
}

__global__ void grid_stride(float* data, int n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n * 3001; i += gridDim.x * blockDim.x) data[i] += 1;
}

__global__ void tiled_product(float* data, int n) {
  __shared__ float a[16][16], b[16][16];
  int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x, depth = 8 * n;
  float sum = 0;
  for (int k = 0; k < depth; k += 16) {
    a[threadIdx.y][threadIdx.x] = row < n ? data[row * depth + k + threadIdx.x] : 0;
    b[threadIdx.y][threadIdx.x] = column < n ? data[(1 << 20) + (k + threadIdx.y) * n + column] : 0;
    __syncthreads();
    for (int i = 0; i < 16; i++) sum += a[threadIdx.y][i] * b[i][threadIdx.x];
    __syncthreads();
  }
  if (row < n && column < n) data[(2 << 20) + row * n + column] = sum;
}

__global__ void stencil(float* data, int n) {
  int x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 4 + threadIdx.y, z = blockIdx.z;
  if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= gridDim.y * 4 - 1 || z >= gridDim.z - 1) return;
  float* at = data + (z * n + y) * n + x;
  at[1 << 24] = at[-1] + at[1] + at[-n] + at[n] + at[-n * n] + at[n * n];
}

__global__ void clamped(float* data, int n) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 4 + threadIdx.y;
  float sum = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++) sum += data[min(max(y + dy, 0), 239) * 960 + min(max(x + dx, 0), 959)];
  data[(1 << 20) + y * 960 + x] = sum;
}

// A flat index is taken apart, by a constant and by a parameter.
__global__ void rows_of_a_line(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, width = 64 * n;
  data[i % width * 32 + i / width] = data[i / 9600 * 10000 + i % 9600];
}

__global__ void swizzled(float* data, int n) {
  __shared__ float tile[64 * 8];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < 8; k++) tile[threadIdx.x * 8 + (k ^ (threadIdx.x & 7))] = data[i * 8 + k];
  __syncthreads();
  data[(1 << 20) + (i ^ 5)] = tile[i & 63];
}

__global__ void ring(float* data, int n) {
  __shared__ float stages[3][32];
#pragma unroll 1
  for (int trip = 0, stage = 0; trip < 10 * n; trip++, stage = stage == 2 ? 0 : stage + 1) {
    stages[stage][threadIdx.x] = data[(blockIdx.x * 10 * n + trip) * 32 + threadIdx.x];
    __syncthreads();
    data[(1 << 20) + (trip & 1) * 32 + threadIdx.x] = stages[(stage + 1) % 3][31 - threadIdx.x];
  }
}

// A convolution as a matrix product: each trip finds its place in a window of 3 by 2.
__global__ void windows(float* data, int n) {
  float sum = 0;
#pragma unroll 1
  for (int k = 0; k < 60 * n; k++) sum += data[k / 6 * 4096 + k / 3 % 2 * 64 + k % 3 + threadIdx.x];
  data[blockIdx.x * 32 + threadIdx.x] = sum;
}
