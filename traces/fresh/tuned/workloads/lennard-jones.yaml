kernel: lennard_jones
source: ../kernels/lennard_jones.cu
params: {ATOMS: 131072, NEIGHBOURS: 40, TRANSPOSED: [0, 1], BLOCK: [32, 128, 512]}
grid: ATOMS / BLOCK
block: BLOCK
args:
  - {name: positions, type: float64, count: 3 * ATOMS, fill: random}
  - {name: lists, type: int32, count: ATOMS * NEIGHBOURS, fill: random, seed: 1, max: 256}
  - {name: forces, type: float64, count: 3 * ATOMS}
  - {name: atoms, type: int32, value: ATOMS}
  - {name: neighbours, type: int32, value: NEIGHBOURS}
