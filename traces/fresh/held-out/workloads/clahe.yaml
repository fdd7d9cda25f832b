kernel: clahe
source: ../kernels/clahe.cu
params:
  WIDTH: 4096
  HEIGHT: 2304
  STAGED: [0, 1]
  STRIP: [16, 32, 128]
grid: [WIDTH / 512, HEIGHT / STRIP]
block: [128, 2]
args:
- {name: image, type: uint16, count: WIDTH * HEIGHT, fill: random, seed: 21, max: 4096}
- {name: curves, type: uint16, count: (WIDTH / 512 + 1) * (HEIGHT / 256 + 1) * 4096, fill: random, seed: 22, max: 4096}
- {name: out, type: uint16, count: WIDTH * HEIGHT}
