kernel: rgb_to_gray
source: ../kernels/rgb_to_gray.cu
params:
  PIXELS: 19660800
  ITEMS: [2, 4, 8]
  ADJACENT: [0, 1]
grid: PIXELS / (256 * ITEMS)
block: 256
args:
- {name: rgb, type: uint8, count: 3 * PIXELS, fill: random, seed: 18, max: 256}
- {name: gray, type: uint8, count: PIXELS}
