package dev.warpsweep.capture.instrument;

/** A way to run kernels and hear what each warp does. Threads may share one. */
public interface PtxBackend {
  /** As the manifest has it: {@code gpu} or {@code cpu}. */
  String name();

  /** The name of the GPU; empty if there is none. */
  String device();

  /** Gives the program's buffers and module variables their first contents. */
  Execution load(PtxProgram program);

  /** One pass through a program's launches, over memory of its own. */
  interface Execution extends AutoCloseable {
    /**
     * Runs a launch; each is run once, in order. Blocks that the recording leaves out may be
     * skipped, unless what they write can steer a later address or branch.
     *
     * @throws KernelFault if a thread does what no correct kernel does
     */
    void run(int launch, Recording recording);

    @Override
    void close();
  }
}
