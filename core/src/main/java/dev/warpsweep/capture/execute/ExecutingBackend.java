package dev.warpsweep.capture.execute;

import dev.warpsweep.capture.program.Backend;
import dev.warpsweep.capture.program.Loader;
import dev.warpsweep.capture.program.Program;

/** Captures with no GPU, by executing each variant's machine code on the calling thread. */
public final class ExecutingBackend implements Backend {
  private final ExecutionLimits limits;

  public ExecutingBackend() {
    this(ExecutionLimits.DEFAULT);
  }

  public ExecutingBackend(ExecutionLimits limits) {
    this.limits = limits;
  }

  @Override
  public String name() {
    return "cpu";
  }

  @Override
  public String device() {
    return "";
  }

  @Override
  public Runner open(Program program) {
    Loader loader = new Loader(program);
    Executor executor = new Executor(loader::addressOf, limits);
    return () -> new ProgramExecution(program, loader, executor, limits);
  }
}
