kernel: im2col
source: ../kernels/im2col.cu
params:
  SIDE: 112
  PLANES: 256
  BX: [8, 16, 64]
  BY: [4, 16]
grid: ['ceil_div(SIDE, BX)', 'ceil_div(SIDE, BY)', PLANES]
block: [BX, BY]
args:
- {name: image, type: float32, count: PLANES * SIDE * SIDE, fill: random, seed: 25}
- {name: columns, type: float32, count: 9 * PLANES * SIDE * SIDE}
