kernel: polar_unwrap
source: ../kernels/polar_unwrap.cu
params:
  SIDE: 4096
  ANGLES: 4096
  RINGS: 2048
  TEXTURE: [0, 1]
  BX: [4, 16, 128]
grid: [ANGLES / BX, RINGS / (256 / BX)]
block: [BX, 256 / BX]
args:
- name: sampler
  type: float32
  texture: [SIDE, SIDE]
  fill: random
  seed: 15
  filter: linear
- {name: image, type: float32, count: SIDE * SIDE, fill: random, seed: 16}
- {name: out, type: float32, count: RINGS * ANGLES}
