kernel: triangle_count
source: ../kernels/triangle_count.cu
params:
  NODES: 32768
  DEGREE: 16
  LANES: [1, 4, 16]
  THREADS: [128, 512]
grid: NODES * DEGREE * LANES / THREADS
block: THREADS
args:
- {name: lists, type: int32, count: NODES * DEGREE, fill: random, seed: 29, max: NODES / DEGREE}
- {name: triangles, type: int32, count: NODES}
