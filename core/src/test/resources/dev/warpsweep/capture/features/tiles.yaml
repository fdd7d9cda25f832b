kernel: tiles
source: features.cu
grid: 4
block: 32
args:
  - {name: a, type: float16, count: 1024, fill: random}
  - {name: c, type: float32, count: 1024}
