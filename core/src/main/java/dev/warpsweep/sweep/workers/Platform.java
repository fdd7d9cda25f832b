package dev.warpsweep.sweep.workers;

import dev.warpsweep.BadInputException;
import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.io.files.Store;
import dev.warpsweep.io.files.Stores;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where work runs and which file systems it reaches. The Spark jar brings its own. */
public interface Platform extends Stores {
  /** Returns at once; the workers may go on starting. {@code master} is a Spark master URL. */
  Workers start(@Nullable String master);

  /** This machine's threads and disk. */
  final class Plain implements Platform {
    private static final Pattern LOCAL = Pattern.compile("local(?:\\[(?:([1-9]\\d{0,3})|\\*)])?");

    @Override
    public Workers start(@Nullable String master) {
      Matcher local = LOCAL.matcher(master == null ? "local[*]" : master);
      if (!local.matches()) {
        throw new BadInputException(
            "--master: found '" + master + "', expected local[N]: this build has no Spark");
      }
      int all = "local".equals(master) ? 1 : Runtime.getRuntime().availableProcessors();
      return new Threads(local.group(1) == null ? all : Integer.parseInt(local.group(1)), this);
    }

    @Override
    public Store store(String location) {
      if (Store.isRemote(location)) {
        throw new BadInputException(location + ": expected a local path: this build has no Hadoop");
      }
      return new LocalStore();
    }
  }
}
