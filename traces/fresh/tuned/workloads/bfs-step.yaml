kernel: bfs_step
source: ../kernels/bfs_step.cu
params: {VERTICES: 524288, MAX_DEGREE: 32, LANES: [1, 4, 16], BLOCK: [128, 1024]}
grid: VERTICES * LANES / BLOCK
block: BLOCK
args:
  - {name: levels, type: int32, count: VERTICES, fill: random, max: 4}
  - {name: degrees, type: int32, count: VERTICES, fill: random, seed: 1, max: MAX_DEGREE}
  - {name: edges, type: int32, count: VERTICES * MAX_DEGREE, fill: random, seed: 2, max: VERTICES}
  - {name: next_frontier, type: uint32, count: VERTICES / 32}
  - {name: level, type: int32, value: 1}
