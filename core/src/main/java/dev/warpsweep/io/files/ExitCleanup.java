package dev.warpsweep.io.files;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** Deletes unfinished files when a command is ended by Ctrl-C or another signal. */
public final class ExitCleanup {
  private static final int ATTEMPTS = 5;
  private static final Set<Closeable> PENDING = ConcurrentHashMap.newKeySet();
  private static final Set<Runnable> FIRST = ConcurrentHashMap.newKeySet();
  private static volatile boolean exiting;

  private ExitCleanup() {}

  /**
   * For a main method. A program that uses warpsweep as a library decides for itself how it ends.
   */
  public static void install() {
    Runtime.getRuntime().addShutdownHook(new Thread(ExitCleanup::run, "warpsweep-cleanup"));
  }

  /** Has a file or folder deleted when the result is closed, or else when the command ends. */
  public static Closeable deleting(Store store, String location) {
    Closeable deletion =
        new Closeable() {
          @Override
          public void close() throws IOException {
            store.delete(location);
            PENDING.remove(this);
          }
        };
    PENDING.add(deletion);
    holdIfExiting();
    return deletion;
  }

  /** Until the result is closed, a signal runs {@code work} before anything is deleted. */
  public static Closeable finishing(Runnable work) {
    FIRST.add(work);
    return () -> FIRST.remove(work);
  }

  /**
   * Threads go on while Java ends. This stops one that would make files, or report missing ones.
   */
  public static void holdIfExiting() {
    while (exiting) {
      LockSupport.park();
    }
  }

  private static void run() {
    FIRST.forEach(Runnable::run);
    exiting = true;
    for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
      for (Closeable deletion : PENDING) {
        try {
          deletion.close();
        } catch (IOException | UncheckedIOException stillBeingWritten) {
          if (attempt == ATTEMPTS) {
            System.err.println("warpsweep: cannot clear up: " + stillBeingWritten.getMessage());
          }
        }
      }
    }
  }
}
