# H200 SXM: the H100's SMs with more L2 and faster memory.
extends: h100
checked: counters
sm:
  tensor_clock_mhz: 1795     # [probe] cycles over time in matmul-tensor
launch:
  kernel_ns: 1450            # [probe] probe-launch
cluster:
  fence_cycles: 190          # [probe] probe-barrier: cluster.sync() with 4 warps
  fence_warp_cycles: 14      # [probe] probe-barrier: the same with 32
l2:
  size_mib: 60               # [spec]
  slices: 96                 # [probe] Nsight Compute's L2 throughput over the counters
  fabric_gb_per_s: 1240      # [assumed] the H100's for each slice
dram:
  size_gib: 141              # [spec]
  gb_per_s: 4814             # [spec] 6016 bits at 3201 MHz
  latency_ns: 129            # [probe] probe-latency
  activates_per_ns: 41       # [probe] gather, strided-read
host:
  pinned_gb_per_s: 54.9      # [probe] copies
  pinned_back_gb_per_s: 54.9 # [probe] copies
  copy_ns: 10000             # [probe] copies
