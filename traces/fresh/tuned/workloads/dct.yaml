kernel: dct
source: ../kernels/dct.cu
params: {SIDE: 3072, WIDTH: [32, 128, 512], PAD: [0, 1]}
grid: [SIDE / WIDTH, SIDE / 8]
block: WIDTH
args:
  - {name: image, type: float32, count: SIDE * SIDE, fill: random, seed: 0}
  - {name: spectrum, type: float32, count: SIDE * SIDE}
  - {name: side, type: int32, value: SIDE}
constants:
  - {name: basis, type: float32, count: 64, fill: random, seed: 1}
