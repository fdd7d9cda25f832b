# Constant memory: a warp that asks for one address gets a broadcast; more take turns.
kernel: constant_table
source: ../reference/kernels/constant_table.cu
params: {COUNT: 33792, ENTRIES: 256, DISTINCT: [1, 32]}
grid: COUNT / 256
block: 256
args:
  - {name: out, type: float32, count: COUNT}
  - {name: rounds, type: int32, value: 32}
constants:
  - {name: table, type: float32, count: 16384, fill: random}
