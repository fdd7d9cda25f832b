// Votes, shuffles, reductions and matches in groups of TILE lanes, which leave the loop apart if UNEVEN.
extern "C" __global__ void groups(const int* in, int* out, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
  unsigned group = TILE == 32 ? ~0u : ((1u << TILE % 32) - 1) << (lane / TILE * TILE);
  int v = in[i];
  int n = UNEVEN ? rounds + in[i / TILE] % 4 : rounds;
#pragma unroll 1
  for (int r = 0; r < n; r++) {
    v = v * 5 + 1;
    if (OP == 0) v += __ballot_sync(group, v & 64);
    if (OP == 1) { v += __shfl_xor_sync(group, v, 1); }
    if (OP == 2) v += __reduce_add_sync(group, v);
    if (OP == 3) v += __match_any_sync(group, (v >> 8) & 3);
    if (OP == 4) { v += __ballot_sync(group, v & 64); v += __shfl_xor_sync(group, v, 1); v += __any_sync(group, v & 16); }
  }
  out[i] = v;
}
