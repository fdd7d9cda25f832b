kernel: edge_jaccard
source: ../kernels/edge_jaccard.cu
params:
  NODES: 204800
  DEGREE: 5
  LANES: [1, 2, 8]
  THREADS: [128, 512]
grid: NODES * DEGREE * LANES / THREADS
block: THREADS
args:
- {name: targets, type: int32, count: NODES * DEGREE, fill: random, seed: 25, max: NODES}
- {name: sketches, type: uint32, count: 32 * NODES, fill: random, seed: 26, max: 4294967296}
- {name: similarity, type: float32, count: NODES * DEGREE}
