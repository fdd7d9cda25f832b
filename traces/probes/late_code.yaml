kernel: late_code
source: hand_off.cu
params: {LENGTH: [2048, 7168], BLOCKS: [1, 16]}
problem: [LENGTH, BLOCKS]
defines: [LENGTH]
grid: BLOCKS
block: 32
args:
  - {name: tickets, type: int32, count: 1}
  - {name: flags, type: int32, count: BLOCKS}
  - {name: out, type: float32, count: 1}
