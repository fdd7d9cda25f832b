kernel: hough_vote
source: ../kernels/hough_vote.cu
params:
  POINTS: 28672
  ANGLES: 180
  BINS: 2080
  CHUNK: [1, 6, 36]
  THREADS: [64, 512]
grid: [POINTS / THREADS, ANGLES / CHUNK]
block: THREADS
args:
- {name: points, type: int16, count: 2 * POINTS, fill: random, seed: 18, max: 1024}
- {name: votes, type: int32, count: ANGLES * BINS}
constants:
- {name: cosines, type: int32, count: ANGLES, fill: random, seed: 19, max: 2048}
- {name: sines, type: int32, count: ANGLES, fill: random, seed: 20, max: 2048}
