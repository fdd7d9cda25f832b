package dev.warpsweep.capture.cpu;

/** Something that the active lanes of a warp do. */
interface Op {
  void run(Warp warp);
}
