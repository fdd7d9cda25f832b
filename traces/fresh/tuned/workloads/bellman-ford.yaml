kernel: bellman_ford
source: ../kernels/bellman_ford.cu
params:
  NODES: 327680
  SLOTS: 32
  LANES: [1, 4, 16]
  THREADS: [128, 512]
grid: NODES * LANES / THREADS
block: THREADS
args:
- {name: active, type: uint8, count: NODES, fill: random, seed: 24, max: 3}
- {name: degrees, type: int32, count: NODES, fill: random, seed: 25, max: SLOTS + 1}
- {name: targets, type: int32, count: NODES * SLOTS, fill: random, seed: 26, max: NODES}
- {name: lengths, type: uint16, count: NODES * SLOTS, fill: random, seed: 27, max: 1000}
- {name: distances, type: int32, count: NODES, fill: random, seed: 28, max: 1000}
- {name: next, type: int32, count: NODES, fill: random, seed: 29, max: 1000}
- {name: nextActive, type: uint8, count: NODES}
