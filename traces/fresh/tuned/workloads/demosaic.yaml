kernel: demosaic
source: ../kernels/demosaic.cu
params:
  WIDTH: 4096
  HEIGHT: 2240
  PLANAR: [0, 1]
  BX: [8, 32, 128]
grid: [WIDTH / 2 / BX, HEIGHT / 2 / (256 / BX)]
block: [BX, 256 / BX]
args:
- {name: raw, type: uint16, count: WIDTH * HEIGHT, fill: random, seed: 38, max: 4096}
- {name: rgb, type: uint16, count: 3 * WIDTH * HEIGHT}
