// One leapfrog step of the 2D wave equation, eighth order in space. A thread marches down STRIP rows with its column in registers.
__constant__ float coefficients[5];
extern "C" __global__ void acoustic_wave(const float* __restrict__ now, const float* __restrict__ speed, float* __restrict__ other) {
  constexpr int RADIUS = 4, MARGIN = 32, PITCH = WIDTH + 2 * MARGIN;
  int at = (blockIdx.y * STRIP + RADIUS) * PITCH + MARGIN + blockIdx.x * THREADS + threadIdx.x;
  float column[2 * RADIUS + 1];
  for (int k = 0; k < 2 * RADIUS; k++) column[k + 1] = now[at + (k - RADIUS) * PITCH];
#pragma unroll 4
  for (int row = 0; row < STRIP; row++, at += PITCH) {
    for (int k = 0; k < 2 * RADIUS; k++) column[k] = column[k + 1];
    column[2 * RADIUS] = now[at + RADIUS * PITCH];
    float laplacian = coefficients[0] * column[RADIUS];
    for (int k = 1; k <= RADIUS; k++) laplacian += coefficients[k] * (column[RADIUS - k] + column[RADIUS + k] + now[at - k] + now[at + k]);
    other[at] = 2 * column[RADIUS] - other[at] + speed[at] * laplacian;
  }
}
