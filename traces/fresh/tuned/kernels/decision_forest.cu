// Sums the leaves that a sample reaches in complete binary trees, ITEMS trees at a time, with samples stored by row or by feature.
extern "C" __global__ void decision_forest(const float* __restrict__ samples, const unsigned char* __restrict__ features, const float* __restrict__ values, float* __restrict__ scores) {
  constexpr int NODES = 2 << DEPTH;
  int sample = blockIdx.x * blockDim.x + threadIdx.x;
  float score = 0;
#pragma unroll 1
  for (int tree = 0; tree < TREES; tree += ITEMS) {
    int node[ITEMS];
    for (int k = 0; k < ITEMS; k++) node[k] = 1;
    for (int level = 0; level < DEPTH; level++) {
#pragma unroll
      for (int k = 0; k < ITEMS; k++) {
        int at = (tree + k) * NODES + node[k], feature = features[at];
        node[k] = 2 * node[k] + (samples[BY_FEATURE ? feature * SAMPLES + sample : sample * FEATURES + feature] > values[at]);
      }
    }
    for (int k = 0; k < ITEMS; k++) score += values[(tree + k) * NODES + node[k]];
  }
  scores[sample] = score;
}
