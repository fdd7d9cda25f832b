kernel: volume_march
source: ../kernels/volume_march.cu
params:
  SIDE: 384
  ACROSS: 8
  PIXELS: 704
  BX: [4, 16, 64]
  BY: [8, 16]
grid: [PIXELS / BX, PIXELS / BY]
block: [BX, BY]
args:
- name: atlas
  type: float32
  texture: [ACROSS * SIDE, ACROSS * SIDE]
  fill: random
  seed: 13
  filter: linear
- name: opacities
  type: float32
  texture: [256, 1]
  fill: random
  seed: 14
  filter: linear
- {name: image, type: float32, count: PIXELS * PIXELS}
