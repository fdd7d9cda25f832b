# Replacement policies against L1 sizes, and two designs that change several keys at once.
inputs: [../../traces]
arch: [a100-80gb]
set:
  l1.size_kib: [192, 384]
  l1.replacement: [lru, fifo, srrip]
points:
  - {l2.line_bytes: 64, l2.ways: 32}
  - {l2.sector_bytes: 64, l1.sector_bytes: 64}
where:
  - l1.size_kib == 192 || l1.replacement != 'fifo'
baseline: a100-80gb
