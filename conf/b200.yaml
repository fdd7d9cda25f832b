# B200. Its two dies are taken for the two L2 partitions.
extends: h200
sm:
  target: 100
  count: 148                 # [spec]
  clock_mhz: 1965            # [spec]
  tensor_clock_mhz: 1965     # [spec]
  tensor_fmas: 1024          # [assumed] mma.sync gets only a part of the peak
cluster:
  smallest_gpc_sms: 0        # [assumed]
l2:
  left_dirty_kib: 0          # [assumed] not measured
  size_mib: 126.5            # [spec]
  slices: 184                # [assumed] 704 KiB each
  latency_cycles: 288        # [latency] 295, less the address arithmetic
  far_cycles: 355            # [latency]
  fabric_gb_per_s: 5000      # [spec] 10 TB/s between the dies, both ways together
dram:
  size_gib: 180              # [spec]
  gb_per_s: 7672             # [spec]
  latency_ns: 180            # [latency] 860 cycles in all
  activates_per_ns: 70       # [assumed] in step with the bandwidth
