package dev.warpsweep.model.program;

/** The queues in which an SM's memory instructions wait for their unit. */
public enum MemoryQueue {
  SHARED,
  /** Global and local accesses. */
  CACHED,
  TEXTURE,
  CONSTANT;

  /** In place of a queue's ordinal. */
  public static final int NONE = -1;
}
