// Blocks, warps and lanes that talk through memory.
#include <cooperative_groups.h>

#define KERNEL extern "C" __global__ void
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

// Each block waits for the sum of those before it. A status is twice the sum, plus one.
KERNEL chained_scan(const int* in, int* out, int* status) {
  __shared__ int before;
  if (threadIdx.x == 0) {
    int seen = 1;
    if (blockIdx.x > 0) {
      do seen = ((volatile int*)status)[blockIdx.x - 1]; while (seen == 0);
    }
    before = seen / 2;
    ((volatile int*)status)[blockIdx.x] = 2 * (seen / 2 + 1 + in[blockIdx.x] % 4) + 1;
  }
  __syncthreads();
  out[before * 32 + threadIdx.x % 32] = 1;
}

// Each block waits for the one after it, so no order of whole blocks would do.
KERNEL backward_chain(const int* in, int* out, int* status) {
  if (threadIdx.x == 0) {
    if (blockIdx.x + 1 < gridDim.x) {
      while (atomicAdd(status + blockIdx.x + 1, 0) == 0) __nanosleep(20);
    }
    atomicExch(status + blockIdx.x, 1);
  }
  __syncthreads();
  out[THREAD] = in[THREAD];
}

// Blocks take turns at a semaphore, and a whole block spins while its first thread looks.
KERNEL semaphore(const int* in, int* out, int* status) {
  int turn = -1;
  while (__syncthreads_and(turn != blockIdx.x)) {
    if (threadIdx.x == 0) turn = *(volatile int*)status;
  }
  for (int k = 0; k < 64; k++) out[THREAD] += ((const volatile int*)in)[k];
  __syncthreads();
  if (threadIdx.x == 0) *(volatile int*)status = blockIdx.x + 1;
}

// The same in rounds, for a flag that the first block sets once for all of them.
KERNEL semaphore_rounds(const int* in, int* out, int* status) {
  if (THREAD == 0) *(volatile int*)status = 3;
  int seen = 0;
#pragma unroll 1
  for (int round = 1; round <= 3; round++) {
    do {
      if (threadIdx.x == 0) seen = *(volatile int*)status;
    } while (__syncthreads_or(threadIdx.x == 0 && seen < round));
    out[THREAD] = round;
  }
}

// Only a launch with a second row of blocks takes the lock.
KERNEL unused_lock(const int* in, int* out, int* status) {
  if (gridDim.y > 1 && threadIdx.x == 0) {
    while (atomicCAS(status, 0, 1) != 0) {}
    atomicExch(status, 0);
  }
  out[THREAD] = in[THREAD];
}

// One thread of each block takes the next place under a lock.
KERNEL block_lock(const int* in, int* out, int* status) {
  if (threadIdx.x == 0) {
    while (atomicCAS(status, 0, 1) != 0) {}
    int place = ((volatile int*)status)[32];
    ((volatile int*)status)[32] = place + 1;
    __threadfence();
    atomicExch(status, 0);
    out[place % 4096] = in[blockIdx.x];
  }
}

// The same for all lanes of the first warp.
KERNEL lane_lock(const int* in, int* out, int* status) {
  if (threadIdx.x < 32 && blockIdx.x < 4) {
    while (atomicCAS(status, 0, 1) != 0) {}
    int place = ((volatile int*)status)[32];
    ((volatile int*)status)[32] = place + 1;
    __threadfence();
    atomicExch(status, 0);
    out[place % 4096] = in[THREAD];
  }
}

// The block that ends last sums what all have written.
KERNEL last_block(const int* in, int* out, int* status) {
  __shared__ bool last;
  out[THREAD] = in[THREAD];
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) last = atomicInc((unsigned*)status, gridDim.x - 1) == gridDim.x - 1;
  __syncthreads();
  if (!last) return;
  int sum = 0;
  for (int i = threadIdx.x; i < gridDim.x; i += blockDim.x) sum += __ldcg(out + i * blockDim.x);
  status[32 + threadIdx.x] = sum;
}

// In each round a thread follows the index that the next block wrote in the round before.
KERNEL grid_rounds(const int* in, int* out, int* status) {
  int threads = gridDim.x * blockDim.x, at = THREAD;
  for (int round = 0; round < 4; round++) {
    out[round % 2 * threads + THREAD] = (at + blockDim.x) % threads;
    cooperative_groups::this_grid().sync();
    at = out[round % 2 * threads + (THREAD + blockDim.x) % threads];
  }
  status[THREAD] = in[at];
}

// The first warp waits for a flag in shared memory that the last warp sets.
KERNEL shared_flag(const int* in, int* out, int* status) {
  __shared__ volatile int flag;
  if (threadIdx.x == 0) flag = 0;
  __syncthreads();
  if (threadIdx.x == blockDim.x - 1) flag = 1 + in[blockIdx.x];
  if (threadIdx.x < 32) {
    while (flag == 0) {}
    out[flag + threadIdx.x] = 1;
  }
}

// Each block publishes its own part (1), looks back to a complete sum (2), and publishes its own.
KERNEL look_back(const int* in, int* out, int* status) {
  volatile int* flags = status;
  if (threadIdx.x == 0) {
    flags[blockIdx.x] = 1;
    int seen = 0;
    for (int before = blockIdx.x - 1; before >= 0 && seen != 2; before--) {
      do seen = flags[before]; while (seen == 0);
    }
    flags[blockIdx.x] = 2;
  }
}

// A search through slots that other blocks may fill. It never reads a slot twice, so it is no wait.
KERNEL search_slots(const int* in, int* out, int* status) {
  volatile int* slot = status + THREAD;
  *slot = 1 + in[THREAD];
#pragma unroll 1
  while (*slot != 0) slot++;
  out[slot - status] = 1;
}

// A chain in which only the reader is volatile. The writer makes a plain store behind a fence.
KERNEL plain_chain(const int* in, int* out, int* status) {
  if (threadIdx.x == 0 && blockIdx.x > 0) while (((volatile int*)status)[blockIdx.x - 1] == 0) {}
  __syncthreads();
  out[THREAD] = in[THREAD];
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) status[blockIdx.x] = 1;
}
