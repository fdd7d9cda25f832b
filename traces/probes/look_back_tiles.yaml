kernel: look_back_tiles
source: hand_off.cu
params: {BLOCKS: [192, 1366], THREADS: [128, 256], ITEMS: [1, 6], LOOK: [0, 1, 2], SLEEP: [0, 500]}
where: [LOOK == 1 || SLEEP == 0, (BLOCKS == 192) == (THREADS == 256)]
problem: [BLOCKS, ITEMS, LOOK]
defines: [ITEMS, LOOK, SLEEP]
grid: BLOCKS
block: THREADS
args:
  - {name: tickets, type: int32, count: 1}
  - {name: flags, type: int32, count: BLOCKS * THREADS}
  - {name: in, type: int32, count: 4 * BLOCKS * THREADS * ITEMS}
  - {name: out, type: int32, count: 4 * BLOCKS * THREADS * ITEMS}
