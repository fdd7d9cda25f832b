kernel: cholesky_batch
source: ../kernels/cholesky_batch.cu
params:
  MATRICES: 122880
  ORDER: 10
  UNROLLED: [0, 1]
  THREADS: [64, 128, 256]
grid: MATRICES / THREADS
block: THREADS
args:
- {name: in, type: float64, count: MATRICES * ORDER * (ORDER + 1) / 2, fill: random, seed: 24}
- {name: out, type: float64, count: MATRICES * ORDER * (ORDER + 1) / 2}
- {name: shift, type: float64, value: 10.0}
