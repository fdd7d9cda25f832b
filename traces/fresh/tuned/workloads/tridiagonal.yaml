kernel: tridiagonal
source: ../kernels/tridiagonal.cu
params:
  SYSTEMS: 46080
  UNKNOWNS: 40
  INTERLEAVED: [0, 1]
  THREADS: [32, 128, 512]
grid: SYSTEMS / THREADS
block: THREADS
args:
- {name: lower, type: float64, count: SYSTEMS * UNKNOWNS, fill: random, seed: 24}
- {name: diagonal, type: float64, count: SYSTEMS * UNKNOWNS, fill: random, seed: 25}
- {name: upper, type: float64, count: SYSTEMS * UNKNOWNS, fill: random, seed: 26}
- {name: rhs, type: float64, count: SYSTEMS * UNKNOWNS, fill: random, seed: 27}
- {name: solution, type: float64, count: SYSTEMS * UNKNOWNS}
- {name: n, type: int32, value: UNKNOWNS}
- {name: shift, type: float64, value: 2.5}
