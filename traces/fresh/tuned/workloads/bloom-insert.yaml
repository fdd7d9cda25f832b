kernel: bloom_insert
source: ../kernels/bloom_insert.cu
params:
  KEYS: 3072000
  BLOCKS: 262144
  LANES: [1, 2, 4]
  THREADS: [128, 1024]
grid: KEYS * LANES / THREADS
block: THREADS
args:
- {name: keys, type: uint64, count: KEYS, fill: random, seed: 24, max: 4611686018427387904}
- {name: filter, type: uint64, count: 4 * BLOCKS}
