package dev.warpsweep.io.files;

import dev.warpsweep.BadInputException;
import java.nio.file.Path;

/** Where compilations, traces and replays are kept between runs. Anything there may be deleted. */
public final class Caches {
  public static final String PROPERTY = "warpsweep.cache";

  private Caches() {}

  /**
   * {@code warpsweep} under {@code $XDG_CACHE_HOME}, which defaults to {@code ~/.cache}; or the
   * folder that the system property {@value #PROPERTY} names.
   */
  public static Path home() {
    String named = System.getProperty(PROPERTY);
    if (named != null) {
      return Path.of(named).toAbsolutePath();
    }
    Path given = Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", ""));
    String user = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return (given.isAbsolute() ? given : Path.of(user, ".cache")).resolve("warpsweep");
  }

  /** The bound on the cache: {@code $WARPSWEEP_CACHE_GIB}, which defaults to 10. */
  static long limitBytes() {
    String gib = System.getenv().getOrDefault("WARPSWEEP_CACHE_GIB", "").strip();
    if (!gib.matches("|\\d{1,9}(\\.\\d+)?")) {
      throw new BadInputException(
          "WARPSWEEP_CACHE_GIB: found '" + gib + "', expected a number such as 10 or 0.5");
    }
    return (long) ((gib.isEmpty() ? 10 : Double.parseDouble(gib)) * (1L << 30));
  }
}
