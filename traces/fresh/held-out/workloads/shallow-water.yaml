kernel: shallow_water
source: ../kernels/shallow_water.cu
params:
  WIDTH: 2048
  HEIGHT: 1280
  INTERLEAVED: [0, 1]
  BX: [8, 32, 256]
grid: [WIDTH / BX, HEIGHT * BX / 256]
block: [BX, 256 / BX]
args:
- {name: state, type: float64, count: 3 * WIDTH * HEIGHT, fill: random, seed: 16}
- {name: next, type: float64, count: 3 * WIDTH * HEIGHT}
