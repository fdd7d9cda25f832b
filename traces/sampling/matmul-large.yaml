# A variant of matmul-large: every wave reads all of B again.
kernel: matmul_blocked
source: ../reference/kernels/matmul.cu
params: {SIZE: 4096, TILE: 64, WORK: 4}
grid: [SIZE / TILE, SIZE / TILE]
block: [TILE / WORK, TILE / WORK]
args:
  - {name: a, type: float32, count: SIZE * SIZE, fill: random}
  - {name: b, type: float32, count: SIZE * SIZE, fill: random, seed: 1}
  - {name: c, type: float32, count: SIZE * SIZE}
  - {name: n, type: int32, value: SIZE}
