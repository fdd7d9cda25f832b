kernel: max_pool
source: ../kernels/max_pool.cu
params: {IMAGES: 18, CHANNELS: 64, SIDE: 112, CHANNELS_LAST: [0, 1], BLOCK: [64, 256, 1024]}
grid: IMAGES * CHANNELS * SIDE * SIDE / 4 / BLOCK
block: BLOCK
args:
  - {name: in, type: float32, count: IMAGES * CHANNELS * SIDE * SIDE, fill: random, seed: 0}
  - {name: out, type: float32, count: IMAGES * CHANNELS * SIDE * SIDE / 4}
