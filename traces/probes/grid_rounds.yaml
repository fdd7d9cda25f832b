kernel: grid_rounds
source: talk.cu
grid: 264
block: 128
cooperative: true
args:
  - {name: in, type: int32, count: 65536, fill: random}
  - {name: out, type: int32, count: 131072}
  - {name: status, type: int32, count: 65536}
