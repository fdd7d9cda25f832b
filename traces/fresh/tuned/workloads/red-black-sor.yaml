kernel: red_black_sor
source: ../kernels/red_black_sor.cu
params:
  WIDTH: 256
  HEIGHT: 256
  DEPTH: 128
  SPLIT: [0, 1]
  BX: [4, 16, 64]
grid: [WIDTH / 2 / BX, HEIGHT / (64 / BX), DEPTH / 4]
block: [BX, 64 / BX, 4]
args:
- {name: potential, type: float64, count: WIDTH * HEIGHT * DEPTH, fill: random, seed: 35}
- {name: charge, type: float64, count: WIDTH * HEIGHT * DEPTH, fill: random, seed: 36}
- {name: relaxation, type: float64, value: 1.7}
