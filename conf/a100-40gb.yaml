# A100, 40 GB of HBM2.
extends: a100-80gb
checked: published_times
dram:
  size_gib: 40               # [spec]
  gb_per_s: 1555             # [spec]
  activates_per_ns: 16       # [assumed] in step with the bandwidth
