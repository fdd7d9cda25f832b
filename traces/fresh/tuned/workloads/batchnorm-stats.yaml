kernel: batchnorm_stats
source: ../kernels/batchnorm_stats.cu
params:
  ROWS: 50176
  CHANNELS: 512
  BX: [8, 32, 128]
  SLAB: [256, 1024]
grid: [CHANNELS / BX, ROWS / SLAB]
block: [BX, 256 / BX]
args:
- {name: in, type: float32, count: ROWS * CHANNELS, fill: random, seed: 26}
- {name: sums, type: float32, count: CHANNELS}
- {name: squares, type: float32, count: CHANNELS}
