kernel: int8_gemm
source: ../kernels/int8_gemm.cu
params:
  ROWS: 1536
  COLUMNS: 1408
  DEPTH: 768
  OWN: [4, 6, 8]
  PADDED: [0, 1]
grid: [COLUMNS / 128, ROWS / (16 * OWN)]
block: [16, 16]
args:
- {name: inputs, type: uint8, count: ROWS * DEPTH, fill: random, seed: 19, max: 256}
- {name: weights, type: uint8, count: COLUMNS * DEPTH, fill: random, seed: 20, max: 256}
- {name: scales, type: float32, count: COLUMNS, fill: random, seed: 21}
- {name: out, type: int8, count: ROWS * COLUMNS}
