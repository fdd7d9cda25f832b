# A user's file that extends nothing. Never add a key to it: it shows that new keys have defaults.
sm:
  target: 90
  count: 132
  clusters: 8
  clock_mhz: 1980
  tensor_clock_mhz: 1810
  schedulers: 4
  max_warps: 64
  max_blocks: 32
  barriers: 64
  registers: 65536
  fp32_lanes: 128
  int_lanes: 64
  fp64_lanes: 64
  special_lanes: 16
  tensor_fmas: 1365
  branch_cycles: 7
  barrier_cycles: 8
  arrival_cycles: 2
  fetch_cycles: 2.9
  instruction_cache_kib: 48
launch:
  kernel_ns: 2250
  block_ns: 0.602
  refill_cycles: 290
  warp_cycles: 2.2
shared:
  carveouts_kib: [0, 8, 16, 32, 64, 100, 132, 164, 196, 228]
  reserved_bytes: 1024
  unit_bytes: 128
  latency_cycles: 25
l1:
  size_kib: 256
  ways: 8
  line_bytes: 128
  sector_bytes: 32
  replacement: srrip
  latency_cycles: 33
  wavefront_cycles: 1
  request_cycles: 1
  queue_requests: 64
  backlog_requests: 24
  in_flight: 1792
texture:
  latency_cycles: 113
  quad_cycles: 1
constant:
  size_kib: 2
  latency_cycles: 21
  address_cycles: 2
  miss_cycles: 105
  fill_cycles: 16
  uniform_fill_cycles: 35
crossbar:
  send_bytes: 32
  return_bytes: 128
  merged_reads: 4
  merge_cycles: 60
  queue_cycles: 200
l2:
  size_mib: 50
  ways: 16
  line_bytes: 128
  sector_bytes: 32
  fill_bytes: 64
  replacement: lru
  dirty_pct: 50
  partitions: 2
  slices: 80
  clock_mhz: 1720
  read_bytes: 64
  packet_cycles: 1.1
  atomic_cycles: 1.45
  latency_cycles: 283
  far_cycles: 200
  fabric_gb_per_s: 1030
dram:
  gb_per_s: 3352
  latency_ns: 142
  activates_per_ns: 32
  refresh_interval_ns: 3900
  refresh_pct: 7
  write_batch_ns: 500
  ecc: true
host:
  pinned_gb_per_s: 41.6
  pinned_back_gb_per_s: 47.5
  pageable_gb_per_s: 7.7
  copy_ns: 9500
  latency_ns: 1000
  fault_ns: 45000
