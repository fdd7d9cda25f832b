package dev.warpsweep.results;

import java.util.Locale;

/** A row's numbers, apart from its counters. Each one's column is its name in lower case. */
public enum Figure {
  TIME_NS("ns", "The kernel's duration, launch included"),
  TRANSFER_NS("ns", "Copies and memsets before this launch, and after it if it is the last"),
  CYCLES("cycles", "The same duration in SM cycles"),
  SAMPLED_FRACTION("fraction", "The share of the grid that the trace holds; figures are scaled up"),
  SAMPLING_ERROR_PCT("percent", "How far the time may be from that of --exact; 0 if it is that"),
  TIME_DOUBT_PCT("percent", "How far the time may be from that of the real GPU"),
  GRID_X("blocks", "The grid's extent"),
  GRID_Y("blocks", "The grid's extent"),
  GRID_Z("blocks", "The grid's extent"),
  BLOCK_X("threads", "The block's extent"),
  BLOCK_Y("threads", "The block's extent"),
  BLOCK_Z("threads", "The block's extent"),
  REGISTERS("registers", "For each thread"),
  STATIC_SHARED_BYTES("bytes", "For each block"),
  DYNAMIC_SHARED_BYTES("bytes", "For each block"),
  LOCAL_BYTES("bytes", "Each thread's stack, spills included"),
  SHARED_CARVEOUT_BYTES("bytes", "The part of an SM's memory that the driver makes shared memory"),
  BLOCKS_PER_SM("blocks", "The least of the four limits"),
  LIMIT_BLOCKS("blocks", "The SM's own limit"),
  LIMIT_REGISTERS("blocks", "As many as the register file holds"),
  LIMIT_SHARED("blocks", "As many as shared memory holds"),
  LIMIT_WARPS("blocks", "As many as there are warp slots for"),
  ACHIEVED_OCCUPANCY_PCT("percent", "Warp slots in use while an SM works"),
  WARP_INSTRUCTIONS("instructions", "Machine instructions executed, one for a whole warp"),
  ALU_INSTRUCTIONS("instructions", "Of those, for the integer and logic pipe"),
  FMA_INSTRUCTIONS("instructions", "For the FP32 and multiply-add pipe"),
  FP64_INSTRUCTIONS("instructions", "For the double-precision pipe"),
  SPECIAL_FUNCTION_INSTRUCTIONS("instructions", "Special functions and conversions"),
  TENSOR_INSTRUCTIONS("instructions", "For the tensor cores"),
  MEMORY_INSTRUCTIONS("instructions", "Loads, stores and atomics"),
  BARRIER_INSTRUCTIONS("instructions", "Block barriers"),
  OTHER_INSTRUCTIONS("instructions", "Branches, uniform instructions and the rest"),
  GLOBAL_POLLS(
      "instructions", "Of the memory instructions, those that may wait for another block's write"),
  CLOCK_READS("instructions", "Of the others, reads of a clock that steer in a loop"),
  TENSOR_MAP_FENCES(
      "instructions", "Of the others, those that announce a tensor map made in the kernel"),
  FLOPS("operations", "Floating-point operations; a fused multiply-add counts two"),
  SM_BUSY_PCT("percent", "The busiest of the issue slots and the arithmetic pipes"),
  L1_BUSY_PCT("percent", "The busiest of the L1, shared-memory and texture paths"),
  L2_BUSY_PCT("percent", "The share of the time that L2's slices work"),
  DRAM_BUSY_PCT("percent", "The share of the time that DRAM works"),
  BLOCK_LAUNCH_BUSY_PCT("percent", "The share of the time that starting blocks takes"),
  ISSUE_BUSY_PCT("percent", "Issue slots used"),
  ALU_BUSY_PCT("percent", "The integer and logic pipe"),
  FMA_BUSY_PCT("percent", "The FP32 and multiply-add pipe"),
  FP64_BUSY_PCT("percent", "The double-precision pipe"),
  SPECIAL_FUNCTION_BUSY_PCT("percent", "The pipe for special functions and conversions"),
  TENSOR_BUSY_PCT("percent", "The tensor cores"),
  TEXTURE_BUSY_PCT("percent", "The texture unit"),
  CONSTANT_BUSY_PCT(
      "percent", "The SM's constant cache, or its share of the GPC's cache of constants and code"),
  CROSSBAR_BUSY_PCT("percent", "The links between SMs and L2"),
  TMA_BUSY_PCT("percent", "The tensor memory accelerator"),
  CLUSTER_BUSY_PCT("percent", "The links between the SMs of a cluster"),
  ATOMICS_BUSY_PCT("percent", "L2's atomic units"),
  HOST_BUS_BUSY_PCT("percent", "The bus to the host, for mapped and managed memory");

  private final String unit;
  private final String description;

  Figure(String unit, String description) {
    this.unit = unit;
    this.description = description;
  }

  public String column() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String unit() {
    return unit;
  }

  public String description() {
    return description;
  }

  public boolean isWhole() {
    return !unit.equals("percent") && !unit.equals("fraction");
  }
}
