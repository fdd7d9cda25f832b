kernel: smoke_advect
source: ../kernels/smoke_advect.cu
params:
  WIDTH: 2560
  HEIGHT: 1792
  BX: [8, 32, 256]
  STRIP: [1, 4]
grid: [WIDTH / BX, HEIGHT / (256 / BX * STRIP)]
block: [BX, 256 / BX]
args:
- name: windX
  type: float32
  texture: [WIDTH, HEIGHT]
  fill: random
  seed: 30
  filter: linear
- name: windY
  type: float32
  texture: [WIDTH, HEIGHT]
  fill: random
  seed: 31
  filter: linear
- name: smoke
  type: float32
  texture: [WIDTH, HEIGHT]
  fill: random
  seed: 32
  filter: linear
- {name: out, type: float32, count: WIDTH * HEIGHT}
- {name: step, type: float32, value: 4.0}
- {name: decay, type: float32, value: 0.99}
