kernel: gram_matrix
source: ../kernels/gram_matrix.cu
params:
  ROWS: 2000000
  BY_COLUMN: [0, 1]
  BLOCKS: [128, 600, 4096]
grid: BLOCKS
block: 256
args:
- {name: matrix, type: float64, count: 6 * ROWS, fill: random, seed: 27}
- {name: gram, type: float64, count: 21}
