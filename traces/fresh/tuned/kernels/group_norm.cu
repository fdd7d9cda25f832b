// Group normalisation and SiLU of channels-last half images, a block to a group, loading VECTOR channels at a time.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_fp16.h>
namespace cg = cooperative_groups;
struct alignas(2 * VECTOR) Pack { half value[VECTOR]; };
extern "C" __global__ void group_norm(const Pack* __restrict__ in, const Pack* __restrict__ gains,
                                      const Pack* __restrict__ biases, Pack* __restrict__ out) {
  constexpr int PITCH = CHANNELS / VECTOR, PACKS = PITCH / GROUPS, COUNT = PIXELS * CHANNELS / GROUPS;
  __shared__ float2 partial[THREADS / 32];
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  int column = blockIdx.x * PACKS + threadIdx.x % PACKS, first = blockIdx.y * PIXELS * PITCH + column;
  float sum = 0, squares = 0;
  for (int pixel = threadIdx.x / PACKS; pixel < PIXELS; pixel += THREADS / PACKS) {
    Pack pack = in[first + pixel * PITCH];
    for (float value : pack.value) sum += value, squares += value * value;
  }
  auto total = [&](float value) { return cg::reduce(warp, value, cg::plus<float>()); };
  float2 own = {total(sum), total(squares)};
  if (warp.thread_rank() == 0) partial[warp.meta_group_rank()] = own;
  __syncthreads();
  own = warp.thread_rank() < THREADS / 32 ? partial[warp.thread_rank()] : float2{};
  float mean = total(own.x) / COUNT, scale = rsqrtf(total(own.y) / COUNT - mean * mean + 1e-5f);
  Pack gain = gains[column], bias = biases[column];
  for (int pixel = threadIdx.x / PACKS; pixel < PIXELS; pixel += THREADS / PACKS) {
    Pack pack = in[first + pixel * PITCH];
    for (int k = 0; k < VECTOR; k++) {
      float value = (float(pack.value[k]) - mean) * scale * float(gain.value[k]) + float(bias.value[k]);
      pack.value[k] = __fdividef(value, 1 + __expf(-value));
    }
    out[first + pixel * PITCH] = pack;
  }
}
