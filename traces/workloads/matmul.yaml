# A tile-size sweep: larger tiles read less from global memory, but leave fewer blocks to run.
kernel: matmul
source: ../kernels/matmul.cu
params: {SIZE: 352, DEPTH: 32, TILE: [8, 16, 32]}
grid: [SIZE / TILE, SIZE / TILE]
block: [TILE, TILE]
args:
  - {name: a, type: float32, count: SIZE * DEPTH, fill: random}
  - {name: b, type: float32, count: SIZE * DEPTH, fill: random, seed: 1}
  - {name: c, type: float32, count: SIZE * SIZE}
  - {name: n, type: int32, value: SIZE}
  - {name: depth, type: int32, value: DEPTH}
