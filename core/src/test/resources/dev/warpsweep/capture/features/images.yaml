kernel: images
source: features.cu
grid: 4
block: 80
args:
  - {name: line, type: float32, texture: [50], filter: linear, address: wrap, normalized: true, fill: random}
  - {name: cube, type: float32, texture: [16, 8, 4], address: border, fill: random}
  - {name: canvas, type: float32, surface: [80, 4]}
