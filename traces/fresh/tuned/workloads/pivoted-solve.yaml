kernel: pivoted_solve
source: ../kernels/pivoted_solve.cu
params:
  SYSTEMS: 184320
  ORDER: 6
  IN_SHARED: [0, 1]
  THREADS: [32, 64, 128]
grid: SYSTEMS / THREADS
block: THREADS
args:
- {name: systems, type: float64, count: SYSTEMS * ORDER * (ORDER + 1), fill: random, seed: 28}
- {name: solutions, type: float64, count: SYSTEMS * ORDER}
