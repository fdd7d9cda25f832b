# What would a larger or smaller L2 buy a kernel that is launched again and again? The example
# traces move a few MiB, so this takes a T4, whose L2 holds 4.
inputs: [../../traces]
arch: [t4]
set:
  l2.size_mib: [1, 2, 4, 8, 16]
caches: warm
baseline: t4
