package dev.warpsweep.capture.cpu;

/**
 * What keeps an endless loop or a huge buffer from taking the JVM down.
 *
 * @param instructions the most that the warps of one block may execute in all
 * @param events likewise for basic blocks entered and requests made, which the log holds
 * @param heldBytes the most of global memory that is held at once
 */
record Limits(long instructions, long events, long heldBytes) {
  static final Limits DEFAULT =
      new Limits(500_000_000, 16_000_000, Runtime.getRuntime().maxMemory() / 3);
}
