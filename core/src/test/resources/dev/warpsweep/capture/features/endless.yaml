kernel: endless
source: features.cu
grid: 4
block: 80
args:
  - {name: in, type: int32, count: 320, fill: random}
  - {name: out, type: int32, count: 320}
