# A 5x5 filter that reads its pixels from shared memory.
kernel: filter_shared
source: ../reference/kernels/filter.cu
params: {SIZE: 256, BX: 32, BY: 4}
group: filter
grid: [SIZE / BX, SIZE / BY]
block: [BX, BY]
args:
  - {name: image, type: float32, count: SIZE * SIZE, fill: random}
  - {name: out, type: float32, count: SIZE * SIZE}
  - {name: size, type: int32, value: SIZE}
constants:
  - {name: weights, type: float32, count: 25, fill: random, seed: 1}
