kernel: sliced_ell
source: ../kernels/sliced_ell.cu
params:
  ROWS: 327680
  SLOTS: 24
  BAND: 4096
  SLICE: [2, 8, 64]
  THREADS: [128, 1024]
grid: ROWS / THREADS
block: THREADS
args:
- {name: padding, type: int32, count: ROWS, fill: random, seed: 25, max: 14}
- {name: offsets, type: int32, count: ROWS * SLOTS, fill: random, seed: 26, max: BAND}
- {name: values, type: float64, count: ROWS * SLOTS, fill: random, seed: 27}
- {name: in, type: float64, count: ROWS + BAND, fill: random, seed: 28}
- {name: out, type: float64, count: ROWS}
