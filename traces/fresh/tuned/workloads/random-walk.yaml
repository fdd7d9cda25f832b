kernel: random_walk
source: ../kernels/random_walk.cu
params:
  NODES: 600000
  DEGREE: 12
  WALKERS: 153600
  STEPS: 16
  BY_STEP: [0, 1]
  WALKS: [1, 2, 4]
grid: WALKERS / (128 * WALKS)
block: 128
args:
- {name: lastEdge, type: uint8, count: NODES, fill: random, seed: 12, max: DEGREE}
- {name: edges, type: int32, count: NODES * DEGREE, fill: random, seed: 13, max: NODES}
- {name: paths, type: int32, count: WALKERS * STEPS}
