kernel: mttkrp
source: ../kernels/mttkrp.cu
params:
  NONZEROS: 491520
  SIDE: 50000
  RANK: 16
  LANES: [2, 4, 16]
  THREADS: [128, 512]
grid: NONZEROS * LANES / THREADS
block: THREADS
args:
- {name: coordinates, type: int32, count: 4 * NONZEROS, fill: random, seed: 31, max: SIDE}
- {name: values, type: float64, count: NONZEROS, fill: random, seed: 32}
- {name: second, type: float64, count: SIDE * RANK, fill: random, seed: 33}
- {name: third, type: float64, count: SIDE * RANK, fill: random, seed: 34}
- {name: first, type: float64, count: SIDE * RANK}
