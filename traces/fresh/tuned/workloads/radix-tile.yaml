kernel: radix_tile
source: ../kernels/radix_tile.cu
params:
  KEYS: 9216000
  ITEMS: [4, 8, 12]
  STAGED: [0, 1]
grid: KEYS / (256 * ITEMS)
block: 256
args:
- {name: in, type: uint32, count: KEYS, fill: random, seed: 32, max: 1073741824}
- {name: out, type: uint32, count: KEYS}
- {name: shift, type: int32, value: 8}
