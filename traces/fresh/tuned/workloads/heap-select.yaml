kernel: heap_select
source: ../kernels/heap_select.cu
params:
  QUERIES: 49152
  CANDIDATES: 64
  KEPT: 15
  SHARED_HEAP: [0, 1]
  THREADS: [32, 128, 256]
grid: QUERIES / THREADS
block: THREADS
args:
- {name: distances, type: float32, count: QUERIES * CANDIDATES, fill: random, seed: 35}
- {name: nearest, type: int32, count: QUERIES * KEPT}
