kernel: ambient_occlusion
source: ../kernels/ambient_occlusion.cu
params:
  WIDTH: 1920
  HEIGHT: 1024
  SAMPLES: 12
  TEXTURED: [0, 1]
  BX: [8, 32, 128]
grid: [WIDTH / BX, HEIGHT * BX / 256]
block: [BX, 256 / BX]
args:
- name: depthTexture
  type: float32
  texture: [WIDTH, HEIGHT]
  fill: random
  seed: 99
- {name: depths, type: float32, count: WIDTH * HEIGHT, fill: random, seed: 99}
- {name: light, type: uint8, count: WIDTH * HEIGHT}
constants:
- {name: pattern, type: float32, count: 2 * SAMPLES, fill: random, seed: 31}
