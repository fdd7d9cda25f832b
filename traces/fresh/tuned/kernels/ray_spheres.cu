// Shades the nearest sphere under each pixel, RAYS pixels per thread.
// SPACE puts the spheres in global (0), shared (1) or constant (2) memory.
__constant__ float4 constantSpheres[SPHERES];
extern "C" __global__ void ray_spheres(const float4* __restrict__ spheres, const uchar4* __restrict__ colours,
                                       uchar4* __restrict__ image) {
  __shared__ float4 staged[SPHERES];
  if (SPACE == 1) {
    for (int i = threadIdx.y * 16 + threadIdx.x; i < SPHERES; i += 16 * blockDim.y) staged[i] = spheres[i];
    __syncthreads();
  }
  int x = blockIdx.x * 16 + threadIdx.x, top = (blockIdx.y * blockDim.y + threadIdx.y) * RAYS, hit[RAYS];
  float3 direction[RAYS];
  float nearest[RAYS];
  for (int r = 0; r < RAYS; r++) {
    float u = (x - WIDTH / 2) * (0.5f / WIDTH), v = (top + r - HEIGHT / 2) * (0.5f / WIDTH);
    float inverse = rsqrtf(u * u + v * v + 1);
    direction[r] = {u * inverse, v * inverse, inverse};
    nearest[r] = 3, hit[r] = SPHERES;
  }
#pragma unroll 4
  for (int i = 0; i < SPHERES; i++) {
    float4 sphere = (SPACE == 0 ? spheres : SPACE == 1 ? staged : constantSpheres)[i];
    float3 centre = {sphere.x - 0.5f, sphere.y - 0.5f, sphere.z + 1.5f};
    float radius = 0.1f * sphere.w;
    float outside = centre.x * centre.x + centre.y * centre.y + centre.z * centre.z - radius * radius;
    for (int r = 0; r < RAYS; r++) {
      float along = centre.x * direction[r].x + centre.y * direction[r].y + centre.z * direction[r].z;
      float discriminant = along * along - outside;
      if (discriminant <= 0) continue;
      float distance = along - sqrtf(discriminant);
      if (distance < nearest[r]) nearest[r] = distance, hit[r] = i;
    }
  }
  for (int r = 0; r < RAYS; r++) {
    uchar4 colour = colours[hit[r]];
    float light = __fdividef(1.4f, nearest[r]);
    image[(top + r) * WIDTH + x] = make_uchar4(colour.x * light, colour.y * light, colour.z * light, 255);
  }
}
