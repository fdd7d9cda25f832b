kernel: [recursion, indirect, talks, leaves_early, copies_ahead, in_groups]
source: features.cu
grid: 4
block: 80
shared_bytes: 268
args:
  - {name: in, type: int32, count: 320, fill: random}
  - {name: out, type: int32, count: 320}
