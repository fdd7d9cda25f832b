kernel: gemv_half
source: ../kernels/gemv_half.cu
params: {MATRIX_ROWS: 8192, MATRIX_COLUMNS: 4096, PAIRS: [1, 2, 4], ROWS_PER_BLOCK: [1, 8]}
grid: MATRIX_ROWS / ROWS_PER_BLOCK
block: [32, ROWS_PER_BLOCK]
args:
  - {name: matrix, type: float16, count: MATRIX_ROWS * MATRIX_COLUMNS, fill: random}
  - {name: vector, type: float16, count: MATRIX_COLUMNS, fill: random, seed: 1}
  - {name: result, type: float16, count: MATRIX_ROWS}
  - {name: columns, type: int32, value: MATRIX_COLUMNS}
