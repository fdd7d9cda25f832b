kernel: min_plus
source: ../kernels/min_plus.cu
params:
  NODES: 1408
  PIVOTS: 192
  DEPTH: [16, 32]
  STAGES: [1, 2, 3]
grid: [NODES / 64, NODES / 64]
block: [16, 16]
args:
- {name: toPivot, type: float32, count: PIVOTS * NODES, fill: random, seed: 21}
- {name: fromPivot, type: float32, count: PIVOTS * NODES, fill: random, seed: 22}
- {name: distances, type: float32, count: NODES * NODES, fill: random, seed: 23}
