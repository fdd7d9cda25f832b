kernel: topk_gating
source: ../kernels/topk_gating.cu
params:
  TOKENS: 122880
  EXPERTS: 128
  TOP: 4
  LANES: [4, 8, 32]
  VEC: [1, 4]
grid: TOKENS * LANES / 256
block: 256
args:
- {name: logits, type: float32, count: TOKENS * EXPERTS, fill: random, seed: 16}
- {name: experts, type: int32, count: TOKENS * TOP}
- {name: weights, type: float32, count: TOKENS * TOP}
