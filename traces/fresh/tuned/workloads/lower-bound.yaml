kernel: lower_bound
source: ../kernels/lower_bound.cu
params:
  KEYS: 3000000
  QUERIES: 614400
  THREADS: [128, 512]
  ITEMS: [1, 2, 8]
grid: QUERIES / (THREADS * ITEMS)
block: THREADS
args:
- {name: keys, type: int32, count: KEYS, fill: iota, step: 3}
- {name: queries, type: int32, count: QUERIES, fill: random, seed: 22, max: 3 * KEYS}
- {name: found, type: int32, count: QUERIES}
- {name: n, type: int32, value: KEYS}
