kernel: fft
source: ../kernels/fft.cu
params:
  BATCH: 8000
  THREADS: [64, 128, 256]
  PAD: [0, 1]
grid: BATCH
block: THREADS
args:
- {name: in, type: float32, count: BATCH * 1024, fill: random, seed: 21}
- {name: out, type: float32, count: BATCH * 1024}
