package dev.warpsweep.capture.instrument;

import dev.warpsweep.io.files.TempFolder;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import jcuda.driver.JCudaDriver;

/**
 * Loads JCuda's native half. Left alone, JCuda runs whatever file it finds under its library's name
 * in the shared temporary folder, where any user of the machine could have put one.
 */
final class NativeLibrary {
  private static final String TEMPORARY = "java.io.tmpdir";

  private NativeLibrary() {}

  static synchronized void load() {
    String shared = System.getProperty(TEMPORARY);
    try (TempFolder own = TempFolder.create()) {
      System.setProperty(TEMPORARY, own.path().toString());
      MethodHandles.lookup().ensureInitialized(JCudaDriver.class);
    } catch (IOException | IllegalAccessException e) {
      throw new LinkageError("cannot unpack JCuda", e);
    } finally {
      System.setProperty(TEMPORARY, shared);
    }
  }
}
