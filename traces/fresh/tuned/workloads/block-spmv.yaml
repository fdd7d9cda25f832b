kernel: block_spmv
source: ../kernels/block_spmv.cu
params:
  ROWS: 98304
  BLOCKS: 14
  SLICE: [1, 4, 32]
  THREADS: [64, 256]
grid: ROWS / THREADS
block: THREADS
args:
- {name: values, type: float64, count: ROWS * BLOCKS * 9, fill: random, seed: 9}
- {name: offsets, type: int32, count: ROWS * BLOCKS, fill: random, seed: 10, max: 2048}
- {name: x, type: float64, count: 3 * ROWS, fill: random, seed: 11}
- {name: y, type: float64, count: 3 * ROWS}
