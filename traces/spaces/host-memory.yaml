# A vector add whose buffers are copied from pageable or pinned memory, mapped, or managed.
kernel: vector_add
source: ../reference/kernels/vector_add.cu
params: {COUNT: 4194304, STAGED: 0, BLOCK: 256, MEMORY: [device, mapped, managed], HOST: [pageable, pinned]}
where: ["MEMORY == 'device' || HOST == 'pinned'"]
defines: [STAGED, BLOCK]
grid: COUNT / BLOCK
block: BLOCK
args:
  - {name: a, type: float32, count: COUNT, fill: iota, memory: MEMORY, copy: HOST}
  - {name: b, type: float32, count: COUNT, fill: iota, memory: MEMORY, copy: HOST}
  - {name: c, type: float32, count: COUNT, memory: MEMORY, copy: HOST}
  - {name: n, type: int32, value: COUNT}
