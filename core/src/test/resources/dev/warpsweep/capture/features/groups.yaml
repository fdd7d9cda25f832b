kernel: groups
source: groups.cu
params: {OP: [0,1,2,3,4], TILE: [32,16,4], UNEVEN: [0,1]}
grid: 1056
block: 256
args:
- {name: in, type: int32, count: 270336, fill: random, max: 100000}
- {name: out, type: int32, count: 270336}
- {name: rounds, type: int32, value: 24}
