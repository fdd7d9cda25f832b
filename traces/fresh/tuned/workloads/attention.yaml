kernel: attention
source: ../kernels/attention.cu
params: {HEADS: 512, TOKENS: 256, LANES: [1, 4, 16], BLOCK: [128, 512]}
grid: HEADS
block: BLOCK
args:
  - {name: queries, type: float32, count: HEADS * 64, fill: random, seed: 0}
  - {name: keys, type: float32, count: HEADS * TOKENS * 64, fill: random, seed: 1}
  - {name: values, type: float32, count: HEADS * TOKENS * 64, fill: random, seed: 2}
  - {name: out, type: float32, count: HEADS * 64}
