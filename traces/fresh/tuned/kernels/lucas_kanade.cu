// Tracks features between two textures by three Lucas-Kanade steps on 8x8 windows, with LANES threads to a feature.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
extern "C" __global__ void lucas_kanade(cudaTextureObject_t before, cudaTextureObject_t after,
                                        const float2* __restrict__ features, float2* __restrict__ flows) {
  constexpr int SIDE = 8, OWN = SIDE * SIDE / LANES;
  auto tile = cg::tiled_partition<LANES>(cg::this_thread_block());
  auto total = [&](float value) { return cg::reduce(tile, value, cg::plus<float>()); };
  int feature = (blockIdx.x * THREADS + threadIdx.x) / LANES, lane = tile.thread_rank();
  float2 corner = features[feature], flow = {};
  auto sample = [&](cudaTextureObject_t image, int k, float dx, float dy) {
    int pixel = k * LANES + lane;
    return tex2D<float>(image, corner.x * WIDTH + pixel % SIDE + dx, corner.y * HEIGHT + pixel / SIDE + dy);
  };
  float patch[OWN], slopeX[OWN], slopeY[OWN], xx = 0, xy = 0, yy = 0;
#pragma unroll
  for (int k = 0; k < OWN; k++) {
    patch[k] = sample(before, k, 0, 0);
    slopeX[k] = 0.5f * (sample(before, k, 1, 0) - sample(before, k, -1, 0));
    slopeY[k] = 0.5f * (sample(before, k, 0, 1) - sample(before, k, 0, -1));
    xx += slopeX[k] * slopeX[k], xy += slopeX[k] * slopeY[k], yy += slopeY[k] * slopeY[k];
  }
  xx = total(xx), xy = total(xy), yy = total(yy);
  float inverse = 1 / (xx * yy - xy * xy + 1e-3f);
  for (int step = 0; step < 3; step++) {
    float errorX = 0, errorY = 0;
#pragma unroll
    for (int k = 0; k < OWN; k++) {
      float difference = patch[k] - sample(after, k, flow.x, flow.y);
      errorX += difference * slopeX[k], errorY += difference * slopeY[k];
    }
    errorX = total(errorX), errorY = total(errorY);
    flow.x += (yy * errorX - xy * errorY) * inverse;
    flow.y += (xx * errorY - xy * errorX) * inverse;
  }
  if (lane == 0) flows[feature] = flow;
}
