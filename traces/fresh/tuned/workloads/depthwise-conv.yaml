kernel: depthwise_conv
source: ../kernels/depthwise_conv.cu
params:
  BATCH: 32
  SIDE: 56
  CHANNELS: 240
  PAIRS: [2, 4]
  PIXELS: [2, 4, 7]
grid: BATCH * SIDE * (SIDE / PIXELS) * (CHANNELS / (2 * PAIRS)) / 128
block: 128
args:
- {name: in, type: float16, count: BATCH * SIDE * SIDE * CHANNELS, fill: random, seed: 19}
- {name: weights, type: float16, count: 9 * CHANNELS, fill: random, seed: 20}
- {name: out, type: float16, count: BATCH * SIDE * SIDE * CHANNELS}
