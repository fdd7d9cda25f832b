package dev.warpsweep.capture.program;

/** A way to run kernels and hear what each warp does. Threads may share one. */
public interface Backend {
  /** As the manifest has it: {@code gpu} or {@code cpu}. */
  String name();

  /** The name of the GPU; empty if there is none. */
  String device();

  /** Prepares to run a program, as often as its capture needs. */
  Runner open(Program program);

  /** Runs one program. What it learns of the code in one pass, it keeps for the next. */
  interface Runner {
    /** Gives the program's buffers and module variables their first contents. */
    Execution load();
  }

  /** One pass through a program's launches, over memory of its own. */
  interface Execution extends AutoCloseable {
    /**
     * Runs a launch; each is run once, in order. Blocks that the sink leaves out may be skipped,
     * unless what they write can steer a later address or branch.
     *
     * @throws KernelFault if a thread does what no correct kernel does
     * @throws StartAgain if the pass must be made again from the first launch
     */
    void run(int launch, LaunchSink sink);

    @Override
    void close();
  }

  /** Says that what a pass has given so far is not to be used, and that another will do better. */
  final class StartAgain extends RuntimeException {
    private static final long serialVersionUID = 1;

    public StartAgain() {
      super(null, null, false, false);
    }
  }
}
