# Texture memory against global memory, for reads with no order.
kernel: random_reads
source: random_reads.cu
params: {COUNT: 1048576, SIZE: 2048, TEXTURE: [0, 1]}
grid: COUNT / 256
block: 256
args:
  - {name: pixels, type: float32, count: SIZE * SIZE, fill: random}
  - {name: image, type: float32, texture: [SIZE, SIZE], fill: random}
  - {name: places, type: int32, count: COUNT, fill: random, max: SIZE * SIZE}
  - {name: out, type: float32, count: COUNT}
