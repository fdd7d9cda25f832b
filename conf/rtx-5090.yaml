# GeForce RTX 5090.
extends: rtx-4090
sm:
  target: 120
  count: 170                 # [spec]
  clock_mhz: 2407            # [spec]
  tensor_clock_mhz: 2407     # [spec]
  barriers: 24               # [occ]
l1:
  latency_cycles: 37         # [latency] 44, less the address arithmetic
l2:
  size_mib: 96               # [spec]
  slices: 64                 # [assumed] four to a 32-bit controller
  latency_cycles: 353        # [latency] 360, less the same
dram:
  size_gib: 32               # [spec]
  gb_per_s: 1792             # [spec]
  latency_ns: 230            # [latency] 936 cycles in all
  activates_per_ns: 18       # [assumed] in step with the bandwidth
host:
  pinned_gb_per_s: 50        # [assumed] PCIe 5
  pinned_back_gb_per_s: 50   # [assumed]
