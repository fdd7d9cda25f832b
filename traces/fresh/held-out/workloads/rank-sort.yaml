kernel: rank_sort
source: ../kernels/rank_sort.cu
params:
  ROWS: 4096
  OWN: [2, 4, 8]
  STAGED: [0, 1]
grid: ROWS
block: 256 / OWN
args:
- {name: keys, type: uint32, count: 256 * ROWS, fill: random, seed: 15, max: 16777216}
- {name: order, type: uint8, count: 256 * ROWS}
