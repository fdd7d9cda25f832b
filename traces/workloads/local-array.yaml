# Local memory: a private array indexed at run time, alike in all lanes or scattered.
kernel: local_array
source: ../reference/kernels/local_array.cu
params: {COUNT: 16896, LENGTH: 16, SCATTER: [0, 1]}
grid: COUNT / 128
block: 128
args:
  - {name: keys, type: int32, count: COUNT, fill: random, max: 1000}
  - {name: out, type: float32, count: COUNT}
