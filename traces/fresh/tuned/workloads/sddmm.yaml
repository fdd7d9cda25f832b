kernel: sddmm
source: ../kernels/sddmm.cu
params:
  ROWS: 40960
  COLUMNS: 300000
  DEGREE: 10
  FEATURES: 64
  LANES: [2, 8, 16]
  VEC: [1, 4]
grid: ROWS * DEGREE * LANES / 256
block: 256
args:
- {name: left, type: float32, count: ROWS * FEATURES, fill: random, seed: 18}
- {name: right, type: float32, count: COLUMNS * FEATURES, fill: random, seed: 19}
- {name: columns, type: int32, count: ROWS * DEGREE, fill: random, seed: 20, max: COLUMNS}
- {name: scores, type: float32, count: ROWS * DEGREE}
