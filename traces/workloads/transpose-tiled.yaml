# Shared memory: one spare column takes the bank conflicts out of a tile.
kernel: transpose_tiled
source: ../reference/kernels/transpose.cu
params: {SIZE: 768, TILE: 32, ROWS: 8, PAD: [0, 1]}
group: transpose
grid: [SIZE / TILE, SIZE / TILE]
block: [TILE, ROWS]
args:
  - {name: in, type: float32, count: SIZE * SIZE, fill: iota}
  - {name: out, type: float32, count: SIZE * SIZE}
  - {name: n, type: int32, value: SIZE}
