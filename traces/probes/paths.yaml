kernel: paths
source: paths.cu
params: {MODE: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]}
grid: 64
block: 32
args:
  - {name: in, type: int32, count: 262144, fill: random}
  - {name: out, type: int32, count: 8192}
