kernel: rope
source: ../kernels/rope.cu
params:
  TOKENS: 3500
  HEADS: 32
  THREADS: [64, 256, 1024]
  INTERLEAVED: [0, 1]
grid: TOKENS
block: THREADS
args:
- {name: q, type: float32, count: TOKENS * HEADS * 128, fill: random, seed: 19}
- {name: cosines, type: float32, count: TOKENS * 64, fill: random, seed: 20}
- {name: sines, type: float32, count: TOKENS * 64, fill: random, seed: 21}
- {name: positions, type: int32, count: TOKENS, fill: iota}
