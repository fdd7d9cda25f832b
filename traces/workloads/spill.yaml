# Registers: under too low a limit, the assembler spills to local memory.
kernel: spill
source: ../reference/kernels/spill.cu
params: {COUNT: 16896, REGISTERS: [40, 64]}
grid: COUNT / 128
block: 128
max_registers: REGISTERS
args:
  - {name: in, type: float32, count: 48 * COUNT, fill: random}
  - {name: out, type: float32, count: 48 * COUNT}
  - {name: n, type: int32, value: COUNT}
  - {name: rounds, type: int32, value: 2}
