kernel: advance_particles
source: ../kernels/particles.cu
params: {COUNT: 1500000, LAYOUT: [0, 1, 2], BLOCK: [64, 512]}
grid: ceil_div(COUNT, BLOCK)
block: BLOCK
args:
  - {name: particles, type: float32, count: 8 * COUNT, fill: random, seed: 0}
  - {name: count, type: int32, value: COUNT}
  - {name: seconds, type: float32, value: 0.01}
