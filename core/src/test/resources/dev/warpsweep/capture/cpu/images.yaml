kernel: [fetch, overrun]
source: kernels.cu
params: {UNROLL: 4}
grid: 1
block: 1
args:
  - {name: point, type: float32, texture: [4, 2], fill: iota}
  - {name: linear, type: float32, texture: [4, 2], fill: iota, filter: linear, address: border}
  - {name: mirrored, type: float32, texture: [4, 2], fill: iota, address: mirror, normalized: true}
  - {name: surface, type: float32, surface: [4, 2], fill: iota}
  - {name: out, type: float32, count: 16}
