kernel: terrain_shadow
source: ../kernels/terrain_shadow.cu
params:
  WIDTH: 2560
  HEIGHT: 2048
  BX: [8, 16, 64]
  BY: [4, 16]
grid: [WIDTH / BX, HEIGHT / BY]
block: [BX, BY]
args:
- name: heights
  type: float32
  texture: [WIDTH, HEIGHT]
  fill: random
  seed: 99
- {name: lit, type: uint8, count: WIDTH * HEIGHT}
- {name: dx, type: float32, value: 1.0}
- {name: dy, type: float32, value: 0.625}
- {name: rise, type: float32, value: 0.015625}
