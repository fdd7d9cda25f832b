kernel: barnes_hut
source: ../kernels/barnes_hut.cu
params:
  DEPTH: 8
  SHARED_STACK: [0, 1]
  THREADS: [32, 128, 256]
grid: [32, 256 / (THREADS / 8)]
block: THREADS
args:
- {name: cells, type: float32, count: 349524, fill: random, seed: 32}
- {name: offsets, type: float32, count: 131072, fill: random, seed: 33}
- {name: forces, type: float32, count: 131072}
