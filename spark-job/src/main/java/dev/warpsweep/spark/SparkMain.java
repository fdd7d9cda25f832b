package dev.warpsweep.spark;

import dev.warpsweep.cli.Main;
import org.apache.hadoop.security.UserGroupInformation;

/** The entry point of {@code warpsweep.jar}, under {@code java -jar} and {@code spark-submit}. */
public final class SparkMain {
  private SparkMain() {}

  public static void main(String[] args) {
    boolean submitted = System.getProperty("spark.master") != null;
    if (!submitted) {
      System.getProperties()
          .putIfAbsent("log4j2.configurationFile", "dev/warpsweep/spark/log4j2.properties");
    }
    if (System.getProperty("user.name").equals("?")) {
      // A container may run under a user id with no name, which Hadoop's own login refuses.
      UserGroupInformation.setLoginUser(UserGroupInformation.createRemoteUser("nobody"));
    }
    int status = Main.commandLine(new SparkPlatform()).execute(args);
    // YARN takes an exit from the driver, even with status 0, for an early end.
    if (status != 0 || !submitted) {
      System.exit(status);
    }
  }
}
