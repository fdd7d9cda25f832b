# Atomics: on global memory, or on a private copy in shared memory.
kernel: histogram
source: ../reference/kernels/histogram.cu
params: {COUNT: 262144, BINS: 256, PRIVATE: [0, 1], BLOCK: 256}
grid: 132
block: BLOCK
args:
  - {name: values, type: int32, count: COUNT, fill: random, max: BINS}
  - {name: bins, type: uint32, count: BINS}
  - {name: n, type: int32, value: COUNT}
