// Loops that a clock ends. FLAG is 0 for a plain delay, 1 for a wait that the last block ends in
// time, and 2 for a wait that times out.
extern "C" __global__ void time_out(volatile int* flag, int* out) {
  if (FLAG == 1 && blockIdx.x == gridDim.x - 1) *flag = 1;
  long long until = clock64() + CYCLES;
  bool isSet = false;
  do isSet = FLAG != 0 && *flag != 0; while (!isSet && clock64() < until);
  out[isSet ? 0 : 1] = 1;
}
