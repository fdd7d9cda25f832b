kernel: copy
source: advice.cu
defines: []
params: {N: 1048576, HOST: [pageable, pinned]}
grid: N / 256
block: 256
args:
  - {name: in, type: float32, count: N, copy: HOST}
  - {name: out, type: float32, count: N, copy: HOST}
