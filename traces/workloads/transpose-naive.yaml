# Global memory: the wider the block, the more scattered its writes.
kernel: transpose_naive
source: ../reference/kernels/transpose.cu
params: {SIZE: 768, BX: [8, 32], BY: 8}
group: transpose
grid: [SIZE / BX, SIZE / BY]
block: [BX, BY]
args:
  - {name: in, type: float32, count: SIZE * SIZE, fill: iota}
  - {name: out, type: float32, count: SIZE * SIZE}
  - {name: n, type: int32, value: SIZE}
