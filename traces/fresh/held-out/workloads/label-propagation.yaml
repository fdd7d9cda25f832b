kernel: label_propagation
source: ../kernels/label_propagation.cu
params:
  NODES: 8000000
  ACTIVE: 262144
  SLOTS: 16
  LABELS: 65536
  COOPERATIVE: [0, 1]
  THREADS: [64, 256, 1024]
grid: ACTIVE * (1 + COOPERATIVE * (SLOTS - 1)) / THREADS
block: THREADS
args:
- {name: missing, type: uint8, count: ACTIVE, fill: random, seed: 26, max: 12}
- {name: neighbours, type: int32, count: ACTIVE * SLOTS, fill: random, seed: 27, max: NODES}
- {name: labels, type: int32, count: NODES, fill: random, seed: 28, max: LABELS}
- {name: chosen, type: int32, count: ACTIVE}
- {name: sizes, type: int32, count: LABELS}
