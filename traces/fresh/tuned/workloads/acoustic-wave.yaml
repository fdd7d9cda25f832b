kernel: acoustic_wave
source: ../kernels/acoustic_wave.cu
params:
  WIDTH: 2560
  HEIGHT: 1920
  STRIP: [4, 16, 64]
  THREADS: [64, 512]
grid: [WIDTH / THREADS, HEIGHT / STRIP]
block: THREADS
args:
- {name: now, type: float32, count: (WIDTH + 64) * (HEIGHT + 8), fill: random, seed: 34}
- {name: speed, type: float32, count: (WIDTH + 64) * (HEIGHT + 8), fill: random, seed: 35}
- {name: other, type: float32, count: (WIDTH + 64) * (HEIGHT + 8), fill: random, seed: 36}
constants:
- {name: coefficients, type: float32, count: 5, fill: random, seed: 37}
