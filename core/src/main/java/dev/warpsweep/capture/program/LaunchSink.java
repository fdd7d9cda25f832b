package dev.warpsweep.capture.program;

import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import java.util.List;

/** Takes the trace of one launch. Its methods may throw, which ends the execution. */
public interface LaunchSink {
  /** The SMs of the GPU that the trace is for. */
  int sms();

  /** How many blocks of the launch that GPU holds at once. */
  long waveBlocks();

  /**
   * Called first. Returns the blocks wanted, in rising order: all of them if they advance in turns.
   * If it is called again, the launch starts afresh and the chunks so far are forgotten.
   *
   * @param residentBlocks how many blocks advance in turns, or 1 if that does not matter; 0 if they
   *     run one after another
   */
  List<BlockRange> begin(Code code, long residentBlocks);

  /** Does what can be done with a chunk on any thread, and returns what must be done in order. */
  Runnable prepare(Chunk chunk);

  /** Says that another back end than the trace's own has traced this launch. */
  default void tracedBy(String backend) {}
}
