kernel: int4_linear
source: ../kernels/int4_linear.cu
params:
  ROWS: 18432
  COLUMNS: 8192
  OWN: [2, 4, 8]
  STAGED: [0, 1]
grid: ROWS / (8 * OWN)
block: 256
args:
- {name: weights, type: uint32, count: ROWS * COLUMNS / 8, fill: random, seed: 27, max: 4294967296}
- {name: scales, type: float16, count: ROWS * COLUMNS / 128, fill: random, seed: 28}
- {name: in, type: float16, count: COLUMNS, fill: random, seed: 29}
- {name: out, type: float16, count: ROWS}
