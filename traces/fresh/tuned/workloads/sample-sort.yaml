kernel: classify_keys
source: ../kernels/sample_sort.cu
params:
  KEYS: 8388608
  BUCKETS: 32
  SPACE: [0, 1, 2]
  ITEMS: [4, 32]
grid: KEYS / (256 * ITEMS)
block: 256
args:
- {name: keys, type: uint64, count: KEYS, fill: random, seed: 41, max: 1099511627776}
- {name: splitters, type: uint64, count: BUCKETS, fill: iota, step: 34359738368}
- {name: buckets, type: uint8, count: KEYS}
- {name: totals, type: int32, count: BUCKETS}
constants:
- {name: constantSplitters, type: uint64, count: BUCKETS, fill: iota, step: 34359738368}
