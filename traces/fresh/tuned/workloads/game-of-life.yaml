kernel: game_of_life
source: ../kernels/game_of_life.cu
params:
  WIDTH: 8192
  HEIGHT: 4864
  WORDS: [1, 2, 4]
  STRIP: [8, 64]
grid: [WIDTH / (4 * WORDS * 128), HEIGHT / STRIP]
block: 128
args:
- {name: board, type: uint8, count: WIDTH * HEIGHT, fill: random, seed: 18, max: 2}
- {name: next, type: uint8, count: WIDTH * HEIGHT}
