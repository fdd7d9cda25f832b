kernel: hash_probe
source: ../kernels/hash_probe.cu
params:
  SLOTS: 8388608
  QUERIES: 2097152
  LANES: [1, 2, 4]
  THREADS: [128, 512]
grid: QUERIES * LANES / THREADS
block: THREADS
args:
- {name: table, type: uint32, count: SLOTS, fill: random, seed: 14, max: 4294967296}
- {name: keys, type: uint32, count: QUERIES, fill: random, seed: 15, max: 1073741824}
- {name: found, type: int32, count: QUERIES}
