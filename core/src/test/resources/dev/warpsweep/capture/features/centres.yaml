kernel: centres
source: centres.cu
params: {FX: [0,1,2,3,512,1021,1022,1023], FY: [0,512]}
grid: [32, 128]
block: [32, 8]
args:
- {name: t, type: float32, texture: [1024,1024], filter: linear, fill: random}
- {name: out, type: float32, count: 1048576}
