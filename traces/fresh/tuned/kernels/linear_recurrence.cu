// Solves h[t] = gate[t] * h[t - 1] + input[t] along one sequence per warp, with a shuffle scan over VEC steps per lane.
struct alignas(4 * VEC) Pack { float v[VEC]; };
extern "C" __global__ void linear_recurrence(const Pack* __restrict__ gates, const Pack* __restrict__ inputs, Pack* __restrict__ states) {
  constexpr int PACKS = STEPS / VEC;
  int lane = threadIdx.x % 32, first = (blockIdx.x * WARPS + threadIdx.x / 32) * PACKS + lane;
  float carry = 0;
  for (int i = 0; i < PACKS; i += 32) {
    Pack gate = gates[first + i], input = inputs[first + i];
    float a = 1, b = 0;
    for (int k = 0; k < VEC; k++) a *= gate.v[k], b = gate.v[k] * b + input.v[k];
    for (int offset = 1; offset < 32; offset *= 2) {
      float earlierA = __shfl_up_sync(~0u, a, offset), earlierB = __shfl_up_sync(~0u, b, offset);
      if (lane >= offset) b += a * earlierB, a *= earlierA;
    }
    float end = a * carry + b, h = __shfl_up_sync(~0u, end, 1);
    if (lane == 0) h = carry;
    carry = __shfl_sync(~0u, end, 31);
    Pack state;
    for (int k = 0; k < VEC; k++) state.v[k] = h = gate.v[k] * h + input.v[k];
    states[first + i] = state;
  }
}
