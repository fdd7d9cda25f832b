// Answers each line of standard input with the blocks that the CUDA toolkit's own calculator fits.
#include <cuda_occupancy.h>

#include <iostream>

int main() {
  cudaOccDeviceProp device;
  device.maxThreadsPerBlock = 1024;
  device.regsPerBlock = device.regsPerMultiprocessor = 65536;
  device.warpSize = 32;
  device.sharedMemPerBlock = 48 * 1024;
  device.numSms = 1;
  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = 1024;
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  cudaOccDeviceState state;
  int threads;
  size_t shared;
  while (std::cin >> device.computeMajor >> device.computeMinor >> device.maxThreadsPerMultiprocessor >>
         device.sharedMemPerMultiprocessor >> device.reservedSharedMemPerBlock >> threads >> kernel.numRegs >>
         shared >> kernel.numBlockBarriers >> state.carveoutConfig) {
    device.sharedMemPerBlockOptin = device.sharedMemPerMultiprocessor - device.reservedSharedMemPerBlock;
    kernel.maxDynamicSharedSizeBytes = device.sharedMemPerBlockOptin;
    cudaOccResult result;
    bool fits = cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, shared) ==
                CUDA_OCC_SUCCESS;
    std::cout << (fits ? result.activeBlocksPerMultiprocessor : 0) << '\n';
  }
}
