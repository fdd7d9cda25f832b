kernel: block_scan
source: ../kernels/block_scan.cu
params: {COUNT: 8388608, ITEMS: [2, 4, 8], BLOCK: [128, 1024]}
grid: COUNT / ITEMS / BLOCK
block: BLOCK
args:
  - {name: in, type: int32, count: COUNT, fill: random}
  - {name: out, type: int32, count: COUNT}
  - {name: totals, type: int32, count: COUNT / ITEMS / BLOCK}
