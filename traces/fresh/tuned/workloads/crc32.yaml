kernel: crc32
source: ../kernels/crc32.cu
params:
  RECORDS: 307200
  WORDS: 52
  COPIES: [1, 8, 32]
  VEC: [1, 4]
grid: RECORDS / 512
block: 512
args:
- {name: records, type: uint32, count: RECORDS * WORDS, fill: random, seed: 17, max: 4294967296}
- {name: table, type: uint32, count: 256, fill: random, seed: 18, max: 4294967296}
- {name: sums, type: uint32, count: RECORDS}
