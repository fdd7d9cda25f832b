kernel: merge_path
source: ../kernels/merge_path.cu
params:
  LEFT: 3400320
  RIGHT: 2513280
  ITEMS: [7, 11, 15]
  STAGED: [0, 1]
grid: (LEFT + RIGHT) / (128 * ITEMS)
block: 128
args:
- {name: a, type: int32, count: LEFT, fill: iota, step: 17}
- {name: na, type: int32, value: LEFT}
- {name: b, type: int32, count: RIGHT, fill: iota, step: 23}
- {name: nb, type: int32, value: RIGHT}
- {name: out, type: int32, count: LEFT + RIGHT}
