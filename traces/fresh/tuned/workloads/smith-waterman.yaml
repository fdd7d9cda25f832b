kernel: smith_waterman
source: ../kernels/smith_waterman.cu
params:
  PROTEINS: 65536
  LENGTH: 56
  SPACE: [0, 1, 2]
  THREADS: [64, 256]
grid: PROTEINS / THREADS
block: THREADS
args:
- {name: proteins, type: uint8, count: PROTEINS * LENGTH, fill: random, seed: 19, max: 20}
- {name: profile, type: uint8, count: 640, fill: random, seed: 20, max: 12}
- {name: scores, type: int32, count: PROTEINS}
constants:
- {name: constantProfile, type: uint8, count: 640, fill: random, seed: 21, max: 12}
