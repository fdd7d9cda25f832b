kernel: pq_scan
source: ../kernels/pq_scan.cu
params:
  VECTORS: 2883584
  STAGED: [0, 1]
  ITEMS: [4, 16, 64]
grid: VECTORS / (256 * ITEMS)
block: 256
args:
- {name: vectors, type: uint8, count: 16 * VECTORS, fill: random, seed: 22, max: 256}
- {name: table, type: float32, count: 4096, fill: random, seed: 23}
- {name: distances, type: float32, count: VECTORS}
