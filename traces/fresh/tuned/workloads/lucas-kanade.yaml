kernel: lucas_kanade
source: ../kernels/lucas_kanade.cu
params:
  WIDTH: 1920
  HEIGHT: 1080
  FEATURES: 40960
  LANES: [4, 8, 32]
  THREADS: [64, 256]
grid: FEATURES * LANES / THREADS
block: THREADS
args:
- name: before
  type: float32
  texture: [WIDTH, HEIGHT]
  fill: random
  seed: 15
  filter: linear
- name: after
  type: float32
  texture: [WIDTH, HEIGHT]
  fill: random
  seed: 16
  filter: linear
- {name: features, type: float32, count: 2 * FEATURES, fill: random, seed: 17}
- {name: flows, type: float32, count: 2 * FEATURES}
