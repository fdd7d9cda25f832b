kernel: pagerank_push
source: ../kernels/pagerank_push.cu
params:
  NODES: 409600
  SLOTS: 24
  LANES: [1, 4, 16]
  THREADS: [128, 512]
grid: NODES * LANES / THREADS
block: THREADS
args:
- {name: degrees, type: int32, count: NODES, fill: random, seed: 28, max: SLOTS + 1}
- {name: successors, type: int32, count: NODES * SLOTS, fill: random, seed: 29, max: NODES}
- {name: rank, type: float32, count: NODES, fill: random, seed: 30}
- {name: next, type: float32, count: NODES}
