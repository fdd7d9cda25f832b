kernel: bitonic_sort
source: ../kernels/bitonic_sort.cu
params: {COUNT: 655360, TILE: 1024, BLOCK: [64, 256, 512], PAD: [0, 1]}
grid: COUNT / TILE
block: BLOCK
args:
  - {name: in, type: uint32, count: COUNT, fill: random, max: 1000000000}
  - {name: out, type: uint32, count: COUNT}
