kernel: viterbi
source: ../kernels/viterbi.cu
params:
  SEQUENCES: 2560
  STEPS: 50
  SHARED_SCORES: [0, 1]
  WARPS: [1, 4, 16]
grid: SEQUENCES / WARPS
block: [32, WARPS]
args:
- {name: symbols, type: uint8, count: SEQUENCES * STEPS, fill: random, seed: 23, max: 256}
- {name: transitions, type: float32, count: 1024, fill: random, seed: 24}
- {name: emissions, type: float32, count: 8192, fill: random, seed: 25}
- {name: cameFrom, type: uint8, count: 32 * SEQUENCES * STEPS}
- {name: finalScores, type: float32, count: 32 * SEQUENCES}
