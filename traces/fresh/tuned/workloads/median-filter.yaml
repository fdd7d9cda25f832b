kernel: median_filter
source: ../kernels/median_filter.cu
params:
  WIDTH: 4096
  HEIGHT: 2816
  BX: [16, 128]
  ROWS: [2, 4, 16]
grid: [WIDTH / BX, HEIGHT / (256 / BX * ROWS)]
block: [BX, 256 / BX]
args:
- {name: in, type: float32, count: WIDTH * HEIGHT, fill: random, seed: 16}
- {name: out, type: float32, count: WIDTH * HEIGHT}
