package dev.warpsweep.io.files;

import java.nio.file.Path;

/** Where compilations and traces are kept between runs. Anything there may be deleted. */
public final class Caches {
  private Caches() {}

  /** {@code warpsweep} under {@code $XDG_CACHE_HOME}, which defaults to {@code ~/.cache}. */
  public static Path home() {
    Path given = Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", ""));
    String user = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return (given.isAbsolute() ? given : Path.of(user, ".cache")).resolve("warpsweep");
  }
}
