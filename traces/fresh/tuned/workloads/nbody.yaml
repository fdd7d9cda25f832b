kernel: nbody
source: ../kernels/nbody.cu
params: {BODIES: 65536, SOURCES: 768, BLOCK: [64, 256], PER_THREAD: [1, 2, 4]}
grid: BODIES / BLOCK / PER_THREAD
block: BLOCK
args:
  - {name: bodies, type: float32, count: 4 * BODIES, fill: random, seed: 0}
  - {name: acceleration, type: float32, count: 4 * BODIES}
  - {name: count, type: int32, value: SOURCES}
