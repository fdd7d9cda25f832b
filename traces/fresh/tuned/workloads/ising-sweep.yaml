kernel: ising_sweep
source: ../kernels/ising_sweep.cu
params:
  WIDTH: 4096
  HEIGHT: 6656
  VEC: [4, 8, 16]
  CONSTANT: [0, 1]
grid: [WIDTH / VEC / 64, HEIGHT / 4]
block: [64, 4]
args:
- {name: black, type: uint8, count: WIDTH * HEIGHT, fill: random, seed: 25, max: 2}
- {name: white, type: uint8, count: WIDTH * HEIGHT, fill: random, seed: 26, max: 2}
- {name: thresholds, type: uint32, count: 10, fill: random, seed: 77, max: 4294967296}
- {name: seed, type: uint32, value: 12345}
constants:
- {name: constantThresholds, type: uint32, count: 10, fill: random, seed: 77, max: 4294967296}
