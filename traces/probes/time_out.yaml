kernel: time_out
source: time_out.cu
params: {FLAG: [0, 1, 2], CYCLES: [100000], WARPS: [1, 32]}
problem: [FLAG, WARPS]
defines: [FLAG, CYCLES]
grid: 132
block: 32 * WARPS
args:
  - {name: flag, type: int32, count: 1}
  - {name: out, type: int32, count: 2}
