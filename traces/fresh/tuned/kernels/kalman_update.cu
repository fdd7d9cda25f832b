// Updates a six-state Kalman filter per thread with three position readings. The filters are stored in groups of GROUP interleaved ones.
extern "C" __global__ void kalman_update(double* __restrict__ filters, const double* __restrict__ readings, double noise) {
  int track = blockIdx.x * THREADS + threadIdx.x;
  double* own = filters + track / GROUP * 42 * GROUP + track % GROUP;
  double state[6], covariance[6][6];
  for (int i = 0; i < 6; i++) state[i] = own[i * GROUP];
#pragma unroll
  for (int i = 0; i < 36; i++) covariance[i / 6][i % 6] = own[(6 + i) * GROUP];
#pragma unroll
  for (int axis = 0; axis < 3; axis++) {
    double surprise = readings[3 * track + axis] - state[axis], inverse = 1 / (covariance[axis][axis] + noise), row[6];
    for (int j = 0; j < 6; j++) row[j] = covariance[axis][j];
#pragma unroll
    for (int i = 0; i < 6; i++) {
      double gain = covariance[i][axis] * inverse;
      state[i] += gain * surprise;
      for (int j = 0; j < 6; j++) covariance[i][j] -= gain * row[j];
    }
  }
  for (int i = 0; i < 6; i++) own[i * GROUP] = state[i];
#pragma unroll
  for (int i = 0; i < 36; i++) own[(6 + i) * GROUP] = covariance[i / 6][i % 6];
}
