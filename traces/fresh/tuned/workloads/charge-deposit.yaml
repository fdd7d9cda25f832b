kernel: charge_deposit
source: ../kernels/charge_deposit.cu
params: {COUNT: 786432, SIDE: 258, COPIES: [1, 8, 64], BLOCKS: [128, 2048]}
grid: BLOCKS
block: 256
args:
  - {name: positions, type: float32, count: 2 * COUNT, fill: random, seed: 0}
  - {name: charges, type: float32, count: COUNT, fill: random, seed: 1}
  - {name: meshes, type: float32, count: COPIES * SIDE * SIDE}
  - {name: count, type: int32, value: COUNT}
