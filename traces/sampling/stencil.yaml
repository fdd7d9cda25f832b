# Reuse between waves: each plane is read for three, and the edge blocks do less.
kernel: stencil
source: ../reference/kernels/stencil.cu
params: {SIZE: 576, BX: 32, BY: 4}
grid: [SIZE / BX, SIZE / BY, SIZE / (256 / (BX * BY))]
block: [BX, BY, 256 / (BX * BY)]
args:
  - {name: in, type: float64, count: SIZE * SIZE * SIZE}
  - {name: out, type: float64, count: SIZE * SIZE * SIZE}
  - {name: n, type: int32, value: SIZE}
