kernel: householder_qr
source: ../kernels/householder_qr.cu
params:
  MATRICES: 24576
  LANES: [4, 8, 16]
  THREADS: [64, 256]
grid: MATRICES * LANES / THREADS
block: THREADS
args:
- {name: matrices, type: float64, count: 256 * MATRICES, fill: random, seed: 29}
- {name: factors, type: float64, count: 256 * MATRICES}
- {name: diagonals, type: float64, count: 8 * MATRICES}
