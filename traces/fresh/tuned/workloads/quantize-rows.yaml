kernel: quantize_rows
source: ../kernels/quantize_rows.cu
params:
  ROWS: 6000
  COLUMNS: 5120
  VEC: [2, 4, 8]
  THREADS: [128, 640]
grid: ROWS
block: THREADS
args:
- {name: in, type: float16, count: ROWS * COLUMNS, fill: random, seed: 31}
- {name: out, type: int8, count: ROWS * COLUMNS}
- {name: scales, type: float32, count: ROWS}
