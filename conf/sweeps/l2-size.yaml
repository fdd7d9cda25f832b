# What would a larger or smaller L2 buy an H100?
inputs: [../../traces]
arch: [h100]
set:
  l2.size_mib: [12.5, 25, 50, 100]
baseline: h100
