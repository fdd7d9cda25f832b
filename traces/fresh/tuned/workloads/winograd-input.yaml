kernel: winograd_input
source: ../kernels/winograd_input.cu
params:
  BATCH: 16
  CHANNELS: 96
  SIDE: 56
  CHANNELS_LAST: [0, 1]
  THREADS: [64, 256, 1024]
grid: BATCH * CHANNELS * SIDE * SIDE / 4 / THREADS
block: THREADS
args:
- {name: in, type: float32, count: BATCH * CHANNELS * SIDE * SIDE, fill: random, seed: 17}
- {name: out, type: float32, count: 4 * BATCH * CHANNELS * SIDE * SIDE}
