kernel: calls
source: calls.cu
params: {MODE: [0, 1, 2, 3], BLOCKS: [1, 2048]}
defines: [MODE]
grid: BLOCKS
block: 32
args:
  - {name: in, type: float32, count: 12800}
  - {name: out, type: float32, count: 128}
  - {name: which, type: int32, value: 0}
  - {name: n, type: int32, value: 1000}
