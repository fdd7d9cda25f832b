# A table that blocks bring into L2 for one another, and that some L2s cannot hold.
kernel: gather
source: ../reference/kernels/gather.cu
params: {COUNT: 67108864, TABLE_KIB: 24576}
grid: COUNT / 256
block: 256
args:
  - {name: table, type: float32, count: TABLE_KIB * 256}
  - {name: index, type: int32, count: COUNT, fill: random, max: TABLE_KIB * 256}
  - {name: out, type: float32, count: COUNT}
