kernel: hand_off
source: hand_off.cu
params: {BLOCKS: [33, 132, 528], THREADS: [1, 256], APART: [1, 256]}
where: [THREADS <= APART]
problem: [BLOCKS, THREADS]
defines: [APART]
grid: BLOCKS
block: THREADS
args:
  - {name: tickets, type: int32, count: 1}
  - {name: flags, type: int32, count: BLOCKS * APART}
