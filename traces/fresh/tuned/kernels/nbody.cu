// Gravity on each body from the first `count` bodies, which pass through shared memory a tile at a time.
extern "C" __global__ void nbody(const float4* bodies, float4* acceleration, int count) {
  __shared__ float4 tile[BLOCK];
  int first = blockIdx.x * BLOCK * PER_THREAD + threadIdx.x;
  float4 own[PER_THREAD];
  float3 sum[PER_THREAD] = {};
  for (int k = 0; k < PER_THREAD; k++) own[k] = bodies[first + k * BLOCK];
  for (int start = 0; start < count; start += BLOCK) {
    tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < BLOCK; j++) {
      float4 other = tile[j];
      for (int k = 0; k < PER_THREAD; k++) {
        float dx = other.x - own[k].x, dy = other.y - own[k].y, dz = other.z - own[k].z;
        float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
        float pull = other.w * inverse * inverse * inverse;
        sum[k].x += dx * pull;
        sum[k].y += dy * pull;
        sum[k].z += dz * pull;
      }
    }
    __syncthreads();
  }
  for (int k = 0; k < PER_THREAD; k++)
    acceleration[first + k * BLOCK] = make_float4(sum[k].x, sum[k].y, sum[k].z, 0);
}
