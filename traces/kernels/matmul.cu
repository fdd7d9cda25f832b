// C = A * B through square tiles of shared memory. A is n x depth, B is depth x n.
__global__ void matmul(const float* a, const float* b, float* c, int n, int depth) {
  __shared__ float sa[TILE][TILE], sb[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int col = blockIdx.x * TILE + tx, row = blockIdx.y * TILE + ty;
  float sum = 0;
  for (int k0 = 0; k0 < depth; k0 += TILE) {
    sa[ty][tx] = a[row * depth + k0 + tx];
    sb[ty][tx] = b[(k0 + ty) * n + col];
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += sa[ty][k] * sb[k][tx];
    __syncthreads();
  }
  c[row * n + col] = sum;
}
