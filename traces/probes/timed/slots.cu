// How many blocks an SM holds at once when all but the first warps of each have ended.
#include "probe.h"

constexpr int LIFE_CYCLES = 40000;

// The loads that no launch makes keep VALUES registers live.
template <int VALUES>
__global__ void stay(int* counts, int* peaks, volatile int* unused, int working, int others_cycles) {
  if (unused) {
    int values[VALUES];
    for (int& value : values) value = *unused;
    for (int value : values) *unused = value;
  }
  unsigned sm;
  asm("mov.u32 %0, %%smid;" : "=r"(sm));
  if (threadIdx.x == 0) atomicMax(peaks + sm, atomicAdd(counts + sm, 1) + 1);
  for (unsigned from = cycle(); cycle() - from < (threadIdx.x < 32 * working ? LIFE_CYCLES : others_cycles);) __nanosleep(200);
  if (threadIdx.x == 0) atomicSub(counts + sm, 1), __threadfence();
}

template <int VALUES>
void rows() {
  static int *counts = zeros<int>(1024), *peaks = zeros<int>(1024);
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, stay<VALUES>);
  cudaFuncSetAttribute(stay<VALUES>, cudaFuncAttributePreferredSharedMemoryCarveout, 100);
  for (int warps : {2, 3, 4, 5, 6, 8, 10, 12, 16, 17, 20, 24, 28, 32}) {
    int fitting;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fitting, stay<VALUES>, 32 * warps, 0);
    for (int working : {1, 4, 8, 32}) {
      for (int others_cycles : {0, LIFE_CYCLES / 4}) {
        if (fitting == 0 || (working >= warps && (working < 32 || others_cycles))) continue;
        cudaMemset(peaks, 0, 4096);
        float us = microseconds([&] { stay<VALUES><<<128 * sms(), 32 * warps>>>(counts, peaks, nullptr, working, others_cycles); });
        std::vector<int> found = fetch(peaks, sms());
        printf("%d,%d,%d,%d,%d,%d,%.0f\n", attributes.numRegs, warps, std::min(working, warps), others_cycles, fitting,
               *std::max_element(found.begin(), found.end()), us);
      }
    }
  }
}

int main(int argc, char** argv) {
  start(argc, argv);
  if (table("slots", "registers,warps,working_warps,others_cycles,fitting_blocks,most_blocks,time_us")) {
    rows<1>();
    rows<24>();
    rows<56>();
    rows<116>();
  }
}
