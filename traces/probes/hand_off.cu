// How long a value takes from block to block. A ticket names both the block and the launch, so
// the flags need no clearing between launches.
#define KERNEL extern "C" __global__ void

struct Turn { int block, stale; };

__device__ Turn take_turn(int* tickets) {
  __shared__ int ticket;
  if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1);
  __syncthreads();
  return {ticket % (int)gridDim.x, 2 * (ticket / (int)gridDim.x)};
}

// Each thread waits for its like in the block before. Flags are APART words from block to block.
#ifdef APART
KERNEL hand_off(int* tickets, volatile int* flags) {
  Turn turn = take_turn(tickets);
  volatile int* own = flags + turn.block * APART + threadIdx.x;
  if (turn.block > 0) while (own[-APART] <= turn.stale) {}
  *own = turn.stale + 2;
}
#endif

// Each block waits for the one before it, and then runs through LENGTH instructions, once.
#ifdef LENGTH
KERNEL late_code(int* tickets, volatile int* flags, volatile float* out) {
  Turn turn = take_turn(tickets);
  if (turn.block > 0) while (flags[turn.block - 1] <= turn.stale) {}
  float sum = *out;
#pragma unroll
  for (int step = 0; step < LENGTH; step++) sum = sum * sum + 0.25f;
  *out = sum;
  flags[turn.block] = turn.stale + 2;
}
#endif

// Each block reads a tile, publishes its part (1), looks back to a complete sum (2), and writes.
// LOOK is 0 for no look, 1 for a warp that looks at 32 blocks, and 2 for a look by every thread.
#ifdef LOOK
KERNEL look_back_tiles(int* tickets, volatile int* flags, const int4* in, int4* out) {
  Turn turn = take_turn(tickets);
  int4 tile[ITEMS];
  int first = turn.block * ITEMS * blockDim.x + threadIdx.x, sum = 0;
  for (int i = 0; i < ITEMS; i++) tile[i] = in[first + i * blockDim.x], sum |= tile[i].x;
  sum = __syncthreads_or(sum);
  if (LOOK == 1 && threadIdx.x < 32) {
    volatile int* own = flags + 32 + turn.block;
    if (threadIdx.x == 0) *own = turn.stale + (turn.block > 0 ? 1 : 2);
    if (turn.block == 0) flags[threadIdx.x] = turn.stale + 2;
    for (volatile int* at = own - 1 - threadIdx.x; turn.block > 0; at -= 32) {
      int seen = *at;
      while (__any_sync(~0u, seen <= turn.stale)) {
        if (SLEEP) __nanosleep(SLEEP);
        seen = *at;
      }
      if (__any_sync(~0u, seen == turn.stale + 2)) break;
    }
    if (threadIdx.x == 0) *own = turn.stale + 2;
  }
  if (LOOK == 2) {
    volatile int* own = flags + turn.block * blockDim.x + threadIdx.x;
    *own = turn.stale + 1;
    int seen = 0;
    for (volatile int* at = own - blockDim.x; at >= flags && seen != turn.stale + 2; at -= blockDim.x) {
      do seen = *at; while (seen <= turn.stale);
    }
    *own = turn.stale + 2;
  }
  __syncthreads();
  for (int i = 0; i < ITEMS; i++) tile[i].y += sum, out[first + i * blockDim.x] = tile[i];
}
#endif
