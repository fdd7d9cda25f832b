// Kernels whose logs are stored in logs.gz. Each is launched with two blocks of 48 threads.
#include <cuda_pipeline.h>

#define KERNEL(name) extern "C" __global__ void name(const int* __restrict__ in, int* __restrict__ out, int trips)
#define RANK (blockIdx.x * blockDim.x + threadIdx.x)

KERNEL(unrolled) {
  int sum = 0;
  for (int k = 0; k < in[RANK] % 41; k++) sum += in[k * 96 + RANK];
  out[RANK] = sum;
}

KERNEL(arithmetic_loop) {
  float x = RANK;
  for (int k = 0; k < trips + RANK; k++) x = fmaf(x, 0.5f, 1.0f);
  out[RANK] = x;
}

KERNEL(two_arms) {
  if (RANK >= 90) return;
  if (in[RANK] & 1) {
    for (int k = 0; k < trips; k++) out[k * 96 + RANK] = k;
  } else {
    out[RANK] = in[in[RANK + 96]];
  }
  out[8000 + RANK] = 1;
}

KERNEL(breaks) {
  int sum = 0;
  for (int k = 0; k < trips; k++) {
    int value = in[k * 96 + RANK];
    if (value % 5 == 0) break;
    if (value & 2) out[k * 96 + RANK] = value;
    sum += value;
  }
  out[8000 + RANK] = sum;
}

KERNEL(shared_arrays) {
  __shared__ char odd[51];
  __shared__ __align__(16) int wide[192];
  __shared__ double last[48];
  odd[threadIdx.x] = in[RANK];
  last[threadIdx.x] = trips;
  for (int k = 0; k < 4; k++) wide[k * 48 + threadIdx.x] = in[k * 96 + RANK];
  __syncthreads();
  int other = in[RANK] % 48;
  out[RANK] = odd[other] + last[other] + wide[4 * other] + wide[4 * other + 1] + wide[4 * other + 2] + wide[4 * other + 3];
}

KERNEL(stack_array) {
  int own[16];
  for (int k = 0; k < 16; k++) own[k] = in[k * 96 + RANK];
  own[in[RANK] % 16] = trips;
  out[RANK] = own[in[RANK + 1] % 16];
}

extern "C" __global__ void __maxnreg__(24) spills(const int* in, int* out, int trips) {
  int held[28];
  for (int k = 0; k < 28; k++) held[k] = in[k * 96 + RANK];
#pragma unroll 1
  for (int trip = 0; trip < trips; trip++) {
    for (int k = 0; k < 28; k++) held[k] = held[k] * held[(k + 1) % 28] + trip;
  }
  for (int k = 0; k < 28; k++) out[k * 96 + RANK] = held[k];
}

__constant__ char flags[5] = {1, 0, 1};
__constant__ int steps[16] = {3, 1, 4, 1, 5, 9, 2, 6};
KERNEL(constants) { out[RANK] = steps[in[RANK] % 16] + flags[RANK % 5]; }

KERNEL(atomics) {
  atomicAdd(out + in[RANK] % 8, 1);
  atomicAdd(out + 100, 1);
}

KERNEL(copies) {
  __shared__ int4 tile[48];
  __pipeline_memcpy_async(tile + threadIdx.x, in + 4 * RANK, 16);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  out[RANK] = tile[47 - threadIdx.x].y;
}

KERNEL(generic) {
  __shared__ int tile[48];
  tile[threadIdx.x] = RANK;
  __syncthreads();
  const int* from = in[RANK] & 1 ? tile : out;
  out[96 + RANK] = from[47 - threadIdx.x];
}

// These cannot be lowered.
KERNEL(divides) { out[RANK] = __float_as_int(1.0f * in[RANK] / trips); }
KERNEL(takes_a_ticket) { out[1 + atomicAdd(out, 1)] = in[RANK]; }
KERNEL(sleeps) { __nanosleep(trips); }
KERNEL(names_its_barrier) { asm volatile("bar.sync %0;" ::"r"(trips)); }
KERNEL(matches) { out[RANK] = __match_any_sync(1u << threadIdx.x % 32, in[RANK]); }
KERNEL(polls) { while (((volatile int*)out)[0] != 0) {} }
KERNEL(adds_floats_in_shared) {
  __shared__ float sums[4];
  atomicAdd(sums + RANK % 4, 1.0f);
  out[RANK] = sums[0];
}
