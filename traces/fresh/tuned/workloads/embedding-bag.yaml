kernel: embedding_bag
source: ../kernels/embedding_bag.cu
params: {ROWS: 400000, DIMENSIONS: 64, BAGS: 16384, BAG_SIZE: 20, WIDTH: [1, 2, 4], BLOCK: [32, 256]}
grid: BAGS * DIMENSIONS / WIDTH / BLOCK
block: BLOCK
args:
  - {name: table, type: float32, count: ROWS * DIMENSIONS, fill: random, seed: 0}
  - {name: rows, type: int32, count: BAGS * BAG_SIZE, fill: random, seed: 1, max: ROWS}
  - {name: sums, type: float32, count: BAGS * DIMENSIONS}
  - {name: bag_size, type: int32, value: BAG_SIZE}
