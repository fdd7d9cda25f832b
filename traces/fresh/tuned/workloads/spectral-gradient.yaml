kernel: spectral_gradient
source: ../kernels/spectral_gradient.cu
params:
  ELEMENTS: 2880
  LEVELS: 12
  GROUP: [1, 3, 8]
  PAD: [0, 1]
grid: ELEMENTS / GROUP
block: [8, 8, GROUP]
args:
- {name: field, type: float64, count: ELEMENTS * LEVELS * 64, fill: random, seed: 22}
- {name: matrix, type: float64, count: 64, fill: random, seed: 23}
- {name: metric, type: float64, count: ELEMENTS * LEVELS * 128, fill: random, seed: 24}
- {name: gradient, type: float64, count: ELEMENTS * LEVELS * 128}
