kernel: lattice_boltzmann
source: ../kernels/lattice_boltzmann.cu
params:
  NX: 1280
  NY: 896
  SOA: [0, 1]
  BX: [8, 32, 256]
grid: [NX / BX, NY / (256 / BX)]
block: [BX, 256 / BX]
args:
- {name: in, type: float32, count: 9 * NX * NY, fill: random, seed: 24}
- {name: out, type: float32, count: 9 * NX * NY}
- {name: omega, type: float32, value: 1.2}
