kernel: spmm_half
source: ../kernels/spmm_half.cu
params:
  ROWS: 30720
  COLUMNS: 500000
  SLOTS: 32
  FEATURES: 128
  LANES: [8, 16, 32]
  THREADS: [64, 512]
grid: ROWS * LANES / THREADS
block: THREADS
args:
- {name: lengths, type: int32, count: ROWS, fill: random, seed: 17, max: SLOTS + 1}
- {name: columns, type: int32, count: ROWS * SLOTS, fill: random, seed: 18, max: COLUMNS}
- {name: values, type: float16, count: ROWS * SLOTS, fill: random, seed: 19}
- {name: dense, type: float16, count: COLUMNS * FEATURES, fill: random, seed: 20}
- {name: out, type: float16, count: ROWS * FEATURES}
