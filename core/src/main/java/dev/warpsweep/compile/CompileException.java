package dev.warpsweep.compile;

import dev.warpsweep.BadInputException;

/** Code that the compiler or the assembler refuses. The message is the first error. */
public final class CompileException extends BadInputException {
  private static final long serialVersionUID = 1;

  public CompileException(String message) {
    super(message);
  }
}
