kernel: control
source: control.cu
params: {MODE: [0, 1, 2, 3, 4, 5, 6, 7, 8], WARPS: [1, 8, 32]}
problem: [MODE, WARPS]
defines: [MODE]
grid: 132
block: 32 * WARPS
args:
  - {name: zeros, type: int32, count: 1024}
  - {name: out, type: int32, count: 1024}
