kernel: colouring_round
source: ../kernels/graph_colouring.cu
params:
  NODES: 1843200
  SLOTS: 12
  BAND: 20000
  BY_SLOT: [0, 1]
  THREADS: [64, 256, 1024]
grid: NODES / THREADS
block: THREADS
args:
- {name: degrees, type: uint8, count: NODES, fill: random, seed: 17, max: SLOTS + 1}
- {name: offsets, type: int32, count: NODES * SLOTS, fill: random, seed: 18, max: BAND}
- {name: ranks, type: uint32, count: NODES, fill: random, seed: 19, max: 4294967296}
- {name: colours, type: uint8, count: NODES, fill: random, seed: 20, max: 24}
- {name: next, type: uint8, count: NODES}
- {name: remaining, type: int32, count: 1}
