package dev.warpsweep.isa.sass;

/** What decides when an instruction's result is ready. */
public enum Latency {
  /** The assembler knows it, and covers it with stall counts. All others need a scoreboard. */
  FIXED,
  /** The queue of a unit that works at its own pace, such as that of the special functions. */
  QUEUED,
  SPECIAL_REGISTER,
  /** The constant cache. */
  CONSTANT,
  /** The unit that compares the values of a warp's lanes. */
  LANE_COMPARE,
  /** The crossbar of the shared-memory banks, which it crosses without an address. */
  SHUFFLE,
  /** The memory that it addresses. */
  MEMORY
}
