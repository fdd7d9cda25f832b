kernel: kalman_update
source: ../kernels/kalman_update.cu
params:
  TRACKS: 138240
  GROUP: [1, 4, 32]
  THREADS: [64, 384]
grid: TRACKS / THREADS
block: THREADS
args:
- {name: filters, type: float64, count: 42 * TRACKS, fill: random, seed: 39}
- {name: readings, type: float64, count: 3 * TRACKS, fill: random, seed: 40}
- {name: noise, type: float64, value: 4.0}
