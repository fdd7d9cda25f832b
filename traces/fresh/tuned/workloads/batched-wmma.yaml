kernel: batched_wmma
source: ../kernels/batched_wmma.cu
params:
  BATCH: 3000
  WARPS: [2, 8]
  PAD: [0, 8, 16]
grid: BATCH
block: 32 * WARPS
args:
- {name: a, type: float16, count: BATCH * 4096, fill: random, seed: 22}
- {name: b, type: float16, count: BATCH * 4096, fill: random, seed: 23}
- {name: c, type: float32, count: BATCH * 4096}
