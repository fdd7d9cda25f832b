kernel: decision_forest
source: ../kernels/decision_forest.cu
params:
  SAMPLES: 76800
  FEATURES: 28
  TREES: 32
  DEPTH: 8
  BY_FEATURE: [0, 1]
  ITEMS: [1, 2, 4]
grid: SAMPLES / 128
block: 128
args:
- {name: samples, type: float32, count: SAMPLES * FEATURES, fill: random, seed: 25}
- {name: features, type: uint8, count: TREES * 512, fill: random, seed: 26, max: FEATURES}
- {name: values, type: float32, count: TREES * 512, fill: random, seed: 27}
- {name: scores, type: float32, count: SAMPLES}
