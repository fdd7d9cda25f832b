package dev.warpsweep.spark;

import dev.warpsweep.cli.Main;
import dev.warpsweep.io.files.ExitCleanup;
import dev.warpsweep.io.files.Store;
import dev.warpsweep.io.files.Stores;
import dev.warpsweep.sweep.workers.Platform;
import dev.warpsweep.sweep.workers.Workers;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** The entry point of {@code warpsweep.jar}, under {@code java -jar} and {@code spark-submit}. */
public final class SparkMain {
  private SparkMain() {}

  public static void main(String[] args) {
    boolean submitted = System.getProperty("spark.master") != null;
    if (!submitted) {
      System.getProperties()
          .putIfAbsent("log4j2.configurationFile", "dev/warpsweep/spark/log4j2.properties");
    }
    if (!submitted && Stream.of(args).noneMatch(word -> word.startsWith("--master"))) {
      // Only Spark has anything to log, and Log4j takes longer to start than a small sweep.
      System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
      System.setProperty("slf4j.internal.verbosity", "WARN");
    }
    if (System.getProperty("user.name").equals("?")) {
      // A container may run under a user id with no name, which Hadoop's own login refuses.
      UserGroupInformation.setLoginUser(UserGroupInformation.createRemoteUser("nobody"));
    }
    ExitCleanup.install();
    int status = run(args, new SparkPlatform(), System.getProperties());
    // YARN takes an exit from the driver, even with status 0, for an early end.
    if (status != 0 || !submitted) {
      System.exit(status);
    }
  }

  /**
   * In cluster mode, YARN fails a driver that has made no SparkContext within 100 s, or by its end.
   * So there Spark starts first, whether or not the command will have tasks for it.
   */
  static int run(String[] args, Platform platform, Properties settings) {
    if (!"yarn".equals(settings.getProperty("spark.master"))
        || !"cluster".equals(settings.getProperty("spark.submit.deployMode"))) {
      return Main.commandLine(platform).execute(args);
    }
    try (Workers workers = platform.start(null)) {
      return Main.commandLine(new Started(workers, platform)).execute(args);
    }
  }

  private record Started(Workers workers, Stores stores) implements Platform {
    @Override
    public Workers start(@Nullable String master) {
      return workers;
    }

    @Override
    public Store store(String location) {
      return stores.store(location);
    }
  }
}
