kernel: nearest_centroid
source: ../kernels/nearest_centroid.cu
params: {COUNT: 524288, FEATURES: 16, CLUSTERS: 16, SPACE: [0, 1, 2], BLOCK: [64, 512]}
grid: COUNT / BLOCK
block: BLOCK
args:
  - {name: points, type: float32, count: COUNT * FEATURES, fill: random, seed: 0}
  - {name: centroids, type: float32, count: CLUSTERS * FEATURES, fill: random, seed: 1}
  - {name: labels, type: int32, count: COUNT}
  - {name: count, type: int32, value: COUNT}
constants:
  - {name: constant_centroids, type: float32, count: CLUSTERS * FEATURES, fill: random, seed: 1}
