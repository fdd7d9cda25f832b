# Uneven: the last block does three times the work of the average one, and the first none.
kernel: ramp
source: ../kernels/ramp.cu
params: {ROWS: 1048576, LONGEST: 2048}
grid: ROWS / 4
block: [32, 4]
args:
  - {name: matrix, type: float32, count: ROWS * LONGEST}
  - {name: x, type: float32, count: LONGEST}
  - {name: y, type: float32, count: ROWS}
  - {name: rows, type: int32, value: ROWS}
  - {name: longest, type: int32, value: LONGEST}
