// One Euler step. A particle has eight fields: position, velocity, mass and charge.
// LAYOUT 0 is an array of structures, 1 a structure of arrays, 2 arrays of 8 particles a field.
__device__ float& field(float* particles, int count, int particle, int index) {
  if (LAYOUT == 0) return particles[particle * 8 + index];
  if (LAYOUT == 1) return particles[index * count + particle];
  return particles[particle / 8 * 64 + index * 8 + particle % 8];
}

extern "C" __global__ void advance_particles(float* particles, int count, float seconds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float kick = seconds * field(particles, count, i, 7) / (1 + field(particles, count, i, 6));
  for (int axis = 0; axis < 3; axis++) {
    float velocity = field(particles, count, i, 3 + axis) + kick;
    field(particles, count, i, 3 + axis) = velocity;
    field(particles, count, i, axis) += velocity * seconds;
  }
}
