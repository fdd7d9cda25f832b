kernel: fem_assembly
source: ../kernels/fem_assembly.cu
params:
  WIDTH: 1024
  HEIGHT: 704
  BY_DIAGONAL: [0, 1]
  BX: [4, 16, 128]
grid: [WIDTH / BX, HEIGHT / (256 / BX)]
block: [BX, 256 / BX]
args:
- {name: conductivity, type: float64, count: WIDTH * HEIGHT, fill: random, seed: 30}
- {name: matrix, type: float64, count: 9 * (WIDTH + 1) * (HEIGHT + 1)}
constants:
- {name: stiffness, type: float64, count: 16, fill: random, seed: 31}
