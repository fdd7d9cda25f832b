kernel: paged_scores
source: ../kernels/paged_scores.cu
params:
  SEQUENCES: 48
  HEADS: 16
  CONTEXT: 512
  PAGE: 16
  PAGES: 3072
  LANES: [1, 4, 16]
  WARPS: [2, 8]
grid: [HEADS, SEQUENCES]
block: 32 * WARPS
args:
- {name: queries, type: float16, count: SEQUENCES * HEADS * 128, fill: random, seed: 21}
- {name: keys, type: float16, count: PAGES * HEADS * PAGE * 128, fill: random, seed: 22}
- {name: pageTable, type: int32, count: SEQUENCES * CONTEXT / PAGE, fill: random, seed: 23, max: PAGES}
- {name: scores, type: float32, count: SEQUENCES * HEADS * CONTEXT}
