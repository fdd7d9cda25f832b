kernel: backproject
source: ../kernels/backproject.cu
params:
  SIDE: 384
  VIEWS: 216
  BINS: 576
  BX: [8, 32, 64]
  BY: [4, 16]
grid: [SIDE / BX, SIDE / BY]
block: [BX, BY]
args:
- {name: sinogram, type: float32, count: VIEWS * BINS, fill: random, seed: 27}
- {name: angles, type: float32, count: VIEWS, fill: random, seed: 28}
- {name: image, type: float32, count: SIDE * SIDE}
