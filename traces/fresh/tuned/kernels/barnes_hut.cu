// Barnes-Hut forces from a complete quadtree, one body per leaf and thread, with the stack in local or, if SHARED_STACK, shared memory.
// A cell holds its centre of mass, relative to its own extent, and its density; a stack entry is level << 24 | y << 12 | x.
extern "C" __global__ void barnes_hut(const float4* __restrict__ cells, const float2* __restrict__ offsets, float2* __restrict__ forces) {
  constexpr int CAPACITY = 3 * DEPTH + 1, STRIDE = SHARED_STACK ? THREADS : 1;
#if SHARED_STACK
  __shared__ int stacks[CAPACITY * THREADS];
  int* stack = stacks + threadIdx.x;
#else
  int stack[CAPACITY];
#endif
  int leafX = blockIdx.x * 8 + threadIdx.x % 8, leafY = blockIdx.y * (THREADS / 8) + threadIdx.x / 8, top = 1;
  int body = (leafY << DEPTH) + leafX;
  float2 offset = offsets[body], force = {};
  stack[0] = 0;
  while (top > 0) {
    int entry = stack[--top * STRIDE], level = entry >> 24, y = entry >> 12 & 4095, x = entry & 4095;
    float4 cell = cells[(0x55555555 & ((1 << 2 * level) - 1)) + (y << level) + x];
    float size = 1 << (DEPTH - level), dx = (x + cell.x) * size - leafX - offset.x, dy = (y + cell.y) * size - leafY - offset.y;
    float squared = dx * dx + dy * dy + 0.01f;
    if (level < DEPTH && squared < 2 * size * size) {
      for (int k = 0; k < 4; k++) stack[top++ * STRIDE] = (level + 1) << 24 | (2 * y + k / 2) << 12 | (2 * x + k % 2);
    } else {
      float inverse = rsqrtf(squared), pull = cell.z * size * size * inverse * inverse * inverse;
      force.x += pull * dx, force.y += pull * dy;
    }
  }
  forces[body] = force;
}
