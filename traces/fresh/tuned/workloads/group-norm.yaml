kernel: group_norm
source: ../kernels/group_norm.cu
params:
  IMAGES: 18
  PIXELS: 1024
  CHANNELS: 1024
  GROUPS: 32
  VECTOR: [2, 4, 8]
  THREADS: [128, 512]
grid: [GROUPS, IMAGES]
block: THREADS
args:
- {name: in, type: float16, count: IMAGES * PIXELS * CHANNELS, fill: random, seed: 22}
- {name: gains, type: float16, count: CHANNELS, fill: random, seed: 23}
- {name: biases, type: float16, count: CHANNELS, fill: random, seed: 24}
- {name: out, type: float16, count: IMAGES * PIXELS * CHANNELS}
