# CUDA 12.4 made the cubin, for sm_90, of a kernel that executes "bar.sync 7" and stores to out[threadIdx.x].
kernel: barrier7
source: barrier7-cuda12.4.cubin
grid: 1
block: 32
args:
  - {name: out, type: int32, count: 32}
