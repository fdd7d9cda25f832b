// Semi-Lagrangian advection of smoke from textures by the midpoint rule, in blocks BX wide, STRIP rows per thread.
extern "C" __global__ void smoke_advect(cudaTextureObject_t windX, cudaTextureObject_t windY,
                                        cudaTextureObject_t smoke, float* __restrict__ out, float step, float decay) {
  int column = blockIdx.x * BX + threadIdx.x, top = (blockIdx.y * blockDim.y + threadIdx.y) * STRIP;
#pragma unroll
  for (int row = 0; row < STRIP; row++) {
    float x = column + 0.5f, y = top + row + 0.5f;
    float middleX = x - 0.5f * step * tex2D<float>(windX, x, y), middleY = y - 0.5f * step * tex2D<float>(windY, x, y);
    x -= step * tex2D<float>(windX, middleX, middleY);
    y -= step * tex2D<float>(windY, middleX, middleY);
    out[(top + row) * WIDTH + column] = decay * tex2D<float>(smoke, x, y);
  }
}
