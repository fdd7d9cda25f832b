kernel: segment_sort
source: ../kernels/segment_sort.cu
params:
  SEGMENTS: 393216
  LENGTH: 16
  PAD: [0, 1]
  THREADS: [32, 128, 256]
grid: SEGMENTS / THREADS
block: THREADS
args:
- {name: in, type: int64, count: SEGMENTS * LENGTH, fill: random, seed: 21, max: 1099511627776}
- {name: out, type: int64, count: SEGMENTS * LENGTH}
