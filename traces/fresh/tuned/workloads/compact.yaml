kernel: compact
source: ../kernels/compact.cu
params:
  COUNT: 10485760
  THREADS: [128, 512]
  ITEMS: [2, 4, 8]
grid: COUNT / (THREADS * ITEMS)
block: THREADS
args:
- {name: in, type: float32, count: COUNT, fill: random, seed: 23}
- {name: out, type: float32, count: COUNT}
- {name: counts, type: int32, count: COUNT / (THREADS * ITEMS)}
- {name: threshold, type: float32, value: 0.4}
