kernel: linear_recurrence
source: ../kernels/linear_recurrence.cu
params:
  SEQUENCES: 3072
  STEPS: 2560
  VEC: [1, 2, 4]
  WARPS: [2, 16]
grid: SEQUENCES / WARPS
block: 32 * WARPS
args:
- {name: gates, type: float32, count: SEQUENCES * STEPS, fill: random, seed: 28}
- {name: inputs, type: float32, count: SEQUENCES * STEPS, fill: random, seed: 29}
- {name: states, type: float32, count: SEQUENCES * STEPS}
