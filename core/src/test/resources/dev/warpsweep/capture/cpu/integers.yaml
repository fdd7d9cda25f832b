kernel: [sort_and_scan, groups, calls, virtuals, asserts, unrolled, library, by_mma, by_wmma]
source: kernels.cu
params: {UNROLL: 4}
grid: 1
block: 128
args:
  - {name: in, type: int32, count: 512, fill: random}
  - {name: out, type: int32, count: 4096}
