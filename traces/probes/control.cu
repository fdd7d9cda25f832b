// What the instructions that keep a warp's lanes together cost, when no lane ever leaves the others.
// Every word of `zeros` is 0, which the compiler cannot know.
__device__ int rare(int x, volatile int* out) {
  for (int i = 0; i < 12; i++) out[i] = x;
  return x + 1;
}

extern "C" __global__ void control(volatile int* zeros, int* out) {
  __shared__ volatile int flags[32];
  flags[threadIdx.x % 32] = 0;
  __syncthreads();
  int x = zeros[threadIdx.x], mask = ~x, sum = 0;
  volatile int* own = zeros + threadIdx.x;
#pragma unroll 1
  for (int trip = 0; trip < 1000; trip++) {
    int seen = 0;
    if (MODE == 1 && x > trip) x = rare(x, out);                       // BSYNC, after a jump to it
    if (MODE == 2 && x <= trip) {                                      // BSYNC, with no jump to it
      if (x + trip == -5) x = rare(x, out);
      x += flags[0];
    }
    if (MODE == 3) do seen = flags[threadIdx.x % 32]; while (seen);    // YIELD
    if (MODE == 4) do seen = *own; while (seen);
    if (MODE == 5 || MODE == 8) do __threadfence_block(), seen = *own; while (seen);
    if (MODE == 6) __syncwarp(mask);                                   // WARPSYNC
    if (MODE == 7 || MODE == 8) mask = __ballot_sync(mask, x + seen <= trip);
    sum = sum * 3 + __popc(__activemask());
  }
  out[threadIdx.x] = x + mask + sum;
}
