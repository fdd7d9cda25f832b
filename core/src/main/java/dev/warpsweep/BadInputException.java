package dev.warpsweep;

/**
 * Something the user can mend. The message stands alone: where, what was found, and what was
 * expected. The command line prints it without a stack trace and exits with status 2.
 */
public class BadInputException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BadInputException(String message) {
    super(message);
  }

  public BadInputException(String message, Throwable cause) {
    super(message, cause);
  }
}
