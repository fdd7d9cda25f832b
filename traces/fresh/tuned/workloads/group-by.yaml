kernel: group_by
source: ../kernels/group_by.cu
params:
  ROWS: 5898240
  KEYS: 6
  COPIES: [1, 4, 32]
  ITEMS: [6, 24]
grid: ROWS / (256 * ITEMS)
block: 256
args:
- {name: dates, type: int16, count: ROWS, fill: random, seed: 37, max: 2500}
- {name: keys, type: uint8, count: ROWS, fill: random, seed: 38, max: KEYS}
- {name: quantities, type: int32, count: ROWS, fill: random, seed: 39, max: 50}
- {name: prices, type: int32, count: ROWS, fill: random, seed: 40, max: 5000}
- {name: discounts, type: uint8, count: ROWS, fill: random, seed: 41, max: 11}
- {name: totals, type: uint64, count: 2 * KEYS}
- {name: lastDate, type: int32, value: 1800}
