kernel: meet
source: software-barrier.cu
grid: 1
block: 128
args:
  - {name: out, type: int32, count: 128}
