# H100 SXM, 80 GB of HBM3. `warpsweep arch h100` explains the keys.
# Sources, named in docs/model.md: [spec] [occ] [guide] [probe] [fit] [assumed].
checked: counters
sm:
  target: 90
  count: 132                 # [spec]
  clusters: 8                # [spec]
  clock_mhz: 1980            # [spec]
  tensor_clock_mhz: 1810     # [probe] cycles over time in matmul-tensor
  schedulers: 4              # [occ]
  scheduling: oldest         # [assumed]
  max_warps: 64              # [occ]
  max_blocks: 32             # [occ]
  barriers: 64               # [occ]
  registers: 65536           # [occ]
  fp32_lanes: 128            # [guide]
  int_lanes: 64              # [guide]
  fp64_lanes: 64             # [guide]
  special_lanes: 16          # [guide]
  tensor_fmas: 1365          # [probe] matmul-tensor's pipe share: two thirds of the wgmma peak
  branch_cycles: 7           # [fit] within the stalls sampled at branch targets
  indirect_cycles: 25        # [probe] calls
  converge_cycles: 7         # [probe] control
  yield_cycles: 40           # [probe] the same
  switch_path_cycles: 13     # [probe] paths
  group_issue_cycles: 8      # [fit] hash-probe, and a probe of votes
  compare_cycles: 11         # [fit]
  match_values: 16           # [assumed] half of the lanes
  function_cycles: 17        # [fit]
  special_register_cycles: 25 # [fit]
  operand_read_cycles: 8     # [fit]
  memory_issue_cycles: 4     # [fit]
  pipe_norm: 3               # [fit] several workloads
  multiply_in_norm: false    # [fit]
  pipe_backlog_cycles: 16    # [fit]
  run_ahead_cycles: 24       # [fit]
  run_cycles: 32             # [fit]
  barrier_cycles: 8          # [probe] timed barriers
  arrival_cycles: 2          # [probe] timed barriers
  fetch_cycles: 2.8          # [probe] timed/constant code
  instruction_cache_kib: 32  # [probe] the same
  gpc_cache_kib: 128         # [probe] the same
  gpc_cache_sms: 18          # [spec] the largest GPC
  far_fetch_cycles: 5.8      # [probe] timed/constant code
launch:
  kernel_ns: 2250            # [probe] probe-launch
  block_ns: 0.602            # [probe] probe-launch
  refill_cycles: 290         # [probe] clocks at the ends of blocks
  warp_cycles: 2.2           # [probe] clocks at the starts of warps
shared:
  carveouts_kib: [0, 8, 16, 32, 64, 100, 132, 164, 196, 228]  # [occ]
  reserved_bytes: 1024       # [occ]
  unit_bytes: 128            # [occ]
  spare_from_blocks: 3       # [fit] the carve-outs of Hopper's driver
  spare_up_to_blocks: 24     # [fit] the same
  spare_pct: 52              # [fit] the same
  latency_cycles: 25         # [probe] sampled stalls after a load
l1:
  size_kib: 256              # [guide]
  reserved_kib: 8            # [probe] hit rates beside the two largest carve-outs
  ways: 8                    # [fit] the hit rates of gathers
  line_bytes: 128            # [ncu]
  sector_bytes: 32           # [ncu]
  replacement: srrip         # [fit] the closest of the five to measured hit rates
  prefetcher: none           # [assumed]
  latency_cycles: 33         # [probe] probe-latency
  wavefront_cycles: 1        # [probe] probe-bank-strides
  request_cycles: 1          # [probe] probe-bank-strides
  queue_requests: 64         # [fit] 32 warps that share the unit stay level
  backlog_requests: 27       # [probe] timed/writes bursts shows 24 to 31; chosen on own_records
  backlog_spread_pct: 50     # [probe] own_records: merging fades from 14 lines to 31
  narrow_backlog_divisor: 3  # [fit] demosaic, and a probe of strided stores
  write_hold_cycles: 6       # [probe] the same shows 4 to 8
  partial_fill_passes: 0.5   # [fit] several workloads
  in_flight: 1792            # [fit] about as many as L1 has lines
texture:
  latency_cycles: 113        # [probe] calibrate
  quad_cycles: 1             # [probe] filter-texture
  in_flight: 128             # [fit] three workloads
  queue_requests: 16         # [assumed]
constant:
  size_kib: 2                # [mt4g]
  latency_cycles: 21         # [mt4g]
  address_cycles: 2          # [probe] constant-table
  miss_cycles: 95            # [probe] timed/constant walks
  fill_cycles: 36            # [probe] the same: a line in two cycles for a GPC of 18 SMs
  uniform_fill_cycles: 36    # [probe] the same
  uniform_miss_cycles: 62    # [probe] the same
  queue_requests: 16         # [assumed]
crossbar:
  send_bytes: 32             # [probe] one SM writing
  return_bytes: 128          # [probe] one SM reading L2
  merged_reads: 4            # [probe] probe-l1-capacity
  least_merged_reads: 2      # [fit] several workloads
  merge_cycles: 60           # [fit]
  queue_cycles: 200          # [fit]
mbarrier:
  request_cycles: 4          # [probe] probe-barrier: cuda::barrier with 32 warps
  latency_cycles: 25         # [probe] probe-barrier: the same with 4
tma:
  issue_cycles: 40           # [probe] probe-bulk-copy: small copies, 8 in flight
  latency_cycles: 20         # [probe] probe-bulk-copy: 2 in flight
  request_cycles: 1          # [assumed] probe-tma-box shows 1.5 at most
  bytes: 88                  # [probe] probe-multicast
  fill_cycles: 4.3           # [probe] probe-tma-bounds
  in_flight: 1024            # [assumed] enough for tma.bytes from DRAM
  queue_copies: 32           # [assumed]
wgmma:
  fmas: 2048                 # [probe] probe-wgmma-rate, probe-wgmma-inputs
  least_cycles: 17           # [probe] probe-wgmma-rate: 16 columns
  latency_cycles: 50         # [probe] product-latency
  queue_products: 8          # [probe] product-queue, product-queue-shared
  dispatch_pct: 50           # [probe] shadow-arithmetic, beside-logic
  gap_cycles: 9              # [probe] wave-matmul: trips that the tensor cores decide
  gap_wait_cycles: 16        # [probe] wave-matmul: sampled stalls
  sag_after_ns: 20000        # [fit] wave-matmul keeps a higher clock than triton-matmul
  sag_from_pct: 80           # [fit] cycles over time in the wgmma probes and in matrix products
  sag_l2_weight: 0.9         # [fit] the same
  sag_pct: 18                # [fit] the same
cluster:
  latency_cycles: 100        # [assumed] probe-barrier shows its sum with fence_cycles
  sector_cycles: 1.95        # [probe] probe-cluster-shared
  atomic_cycles: 3.7         # [probe] probe-cluster-shared
  fence_cycles: 620          # [probe] probe-barrier: cluster.sync() with 4 warps
  fence_warp_cycles: 23      # [probe] probe-barrier: the same with 32
  smallest_gpc_sms: 10       # [probe] probe-multicast: 30 clusters of 4 fit, or 15 of 8
l2:
  size_mib: 50               # [spec]
  ways: 16                   # [assumed] as found on Ampere
  line_bytes: 128            # [ncu]
  sector_bytes: 32           # [ncu]
  fill_bytes: 64             # [probe] strided-read
  replacement: lru           # [assumed]
  prefetcher: none           # [assumed]
  dirty_pct: 50              # [probe] strided-write: 8 lines of 16
  left_dirty_kib: 2350       # [probe] probe-l2-capacity: what Nsight Compute leaves after its flush
  persisting_pct: 18.75      # [probe] timed/hints l2: 3 ways of 16, the driver's default
  most_persisting_pct: 62.5  # [probe] the same
  partitions: 2              # [spec]
  slices: 80                 # [probe] Nsight Compute's L2 throughput over the counters
  clock_mhz: 1720            # [probe] the same
  read_bytes: 64             # [probe] the same
  sustained_read_pct: 85     # [probe] copy-rate, probe-tma-box
  packet_cycles: 1.17        # [probe] timed/writes records: they keep L2 85 % busy at most
  atomic_cycles: 1.45        # [probe] probe-atomics
  latency_cycles: 283        # [probe] probe-latency
  far_cycles: 200            # [bench]
  fabric_gb_per_s: 1030      # [probe] streams of reads and writes
tlb:
  reach_gib: 64              # [probe] timed/reach pages
  miss_cycles: 80            # [probe] the same
dram:
  size_gib: 80               # [spec]
  gb_per_s: 3352             # [spec]
  latency_ns: 142            # [probe] probe-latency
  activates_per_ns: 32       # [probe] gather, strided-read
  row_pieces: 1              # [assumed] the rate above was set with this value
  refresh_interval_ns: 3900  # [assumed] usual for HBM
  refresh_pct: 7             # [probe] probe-l2-capacity
  write_batch_ns: 500        # [fit] the latency of reads among writes suggests 650
  idles_behind_writes: true  # [fit] diffuseProject of cuda-samples, and a probe of half lines
  ecc: true                  # [probe] strided-write
host:
  pinned_gb_per_s: 41.6      # [probe] copies
  pinned_back_gb_per_s: 47.5 # [probe] copies
  pageable_gb_per_s: 7.7     # [probe] copies
  copy_ns: 9500              # [probe] copies
  latency_ns: 1000           # [assumed]
  fault_ns: 45000            # [assumed] a published simulator setting
