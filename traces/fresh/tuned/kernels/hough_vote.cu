// Hough transform for lines in a 1024x1024 image: an edge point votes at CHUNK angles. The tables hold 1024 * (1 + cos or sin).
__constant__ int cosines[ANGLES], sines[ANGLES];
extern "C" __global__ void hough_vote(const short2* __restrict__ points, int* __restrict__ votes) {
  short2 point = points[blockIdx.x * THREADS + threadIdx.x];
  int x = point.x - 512, y = point.y - 512;
#pragma unroll 4
  for (int k = 0; k < CHUNK; k++) {
    int angle = blockIdx.y * CHUNK + k, distance = (x * (cosines[angle] - 1024) + y * (sines[angle] - 1024)) >> 10;
    atomicAdd(&votes[angle * BINS + BINS / 2 + distance], 1);
  }
}
