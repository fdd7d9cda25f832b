# L40S.
extends: rtx-a6000
sm:
  target: 89
  count: 142                 # [spec]
  clusters: 12               # [spec]
  clock_mhz: 2520            # [spec]
  tensor_clock_mhz: 2520     # [spec]
  max_blocks: 24             # [occ]
launch:
  block_ns: 0.47             # [assumed] the H100's interval in cycles
l1:
  latency_cycles: 34         # [bench] L40
l2:
  size_mib: 96               # [spec]
  slices: 48                 # [assumed] four to a 32-bit controller
  read_bytes: 64             # [assumed]
  clock_mhz: 1900            # [assumed] gives the L40's 5.7 TB/s of [bench]
  latency_cycles: 274        # [bench] L40
dram:
  size_gib: 48               # [spec]
  gb_per_s: 864              # [spec]
  latency_ns: 135            # [bench] L40: 625 cycles in all
  activates_per_ns: 8.6      # [assumed] in step with the bandwidth
  refresh_pct: 3             # [bench] reads reach 840 GB/s
