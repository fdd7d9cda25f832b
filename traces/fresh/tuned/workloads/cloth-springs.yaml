kernel: cloth_springs
source: ../kernels/cloth_springs.cu
params:
  WIDTH: 1536
  HEIGHT: 960
  LAYOUT: [0, 1, 2]
  BX: [8, 64]
grid: [WIDTH / BX, HEIGHT / (256 / BX)]
block: [BX, 256 / BX]
args:
- {name: positions, type: float32, count: 4 * WIDTH * HEIGHT, fill: random, seed: 33}
- {name: velocities, type: float32, count: 4 * WIDTH * HEIGHT, fill: random, seed: 34}
- {name: moved, type: float32, count: 4 * WIDTH * HEIGHT}
- {name: stiffness, type: float32, value: 50.0}
- {name: step, type: float32, value: 0.001}
