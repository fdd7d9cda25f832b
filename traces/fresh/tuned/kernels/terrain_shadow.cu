// Marches from each cell of a height-map texture towards the sun until the ray is blocked or clears every peak.
extern "C" __global__ void terrain_shadow(cudaTextureObject_t heights, unsigned char* __restrict__ lit, float dx, float dy, float rise) {
  int column = blockIdx.x * BX + threadIdx.x, row = blockIdx.y * BY + threadIdx.y;
  float x = column + 0.5f, y = row + 0.5f, z = tex2D<float>(heights, x, y);
  do {
    x += dx, y += dy, z += rise;
  } while (z < 1 && tex2D<float>(heights, x, y) <= z);
  lit[row * WIDTH + column] = z >= 1;
}
