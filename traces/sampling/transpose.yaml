# Scattered writes, which later blocks complete.
kernel: transpose_naive
source: ../reference/kernels/transpose.cu
params: {SIZE: 16384, BX: 8, BY: 16}
grid: [SIZE / BX, SIZE / BY]
block: [BX, BY]
args:
  - {name: in, type: float32, count: SIZE * SIZE}
  - {name: out, type: float32, count: SIZE * SIZE}
  - {name: n, type: int32, value: SIZE}
