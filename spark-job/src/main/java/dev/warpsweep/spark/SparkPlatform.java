package dev.warpsweep.spark;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Build;
import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.io.files.Store;
import dev.warpsweep.sweep.workers.Platform;
import dev.warpsweep.sweep.workers.Threads;
import dev.warpsweep.sweep.workers.Workers;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.serializer.JavaSerializer;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks on Spark if there is a master and else on threads, and reaches any file system that
 * Hadoop does.
 */
final class SparkPlatform implements Platform {
  private static final String LOOPBACK = "127.0.0.1";

  /** Spark refuses to start with less. */
  private static final long LEAST_HEAP_BYTES = 450L << 20;

  private static final Pattern MASTER =
      Pattern.compile(
          "local(\\[([1-9]\\d*|\\*)(, *\\d+)?])?|local-cluster\\[.+]|spark://.+:\\d+|yarn|k8s://.+");

  @Override
  public Workers start(@Nullable String master) {
    if (master != null && !MASTER.matcher(master).matches()) {
      throw new BadInputException(
          "--master: found '" + master + "', expected local[N] or spark://HOST:PORT");
    }
    String chosen = master != null ? master : System.getProperty("spark.master");
    Runtime jvm = Runtime.getRuntime();
    if (chosen == null) {
      return new Threads(jvm.availableProcessors(), this);
    } else if (jvm.maxMemory() < LEAST_HEAP_BYTES) {
      throw new BadInputException(
          "Spark needs a heap of 450 MiB, and Java has "
              + (jvm.maxMemory() >> 20)
              + " MiB; leave out --master, or give it more, as in WARPSWEEP_JAVA_OPTS=-Xmx1g");
    }
    return new SparkWorkers(chosen, () -> new JavaSparkContext(configuration(chosen)));
  }

  @Override
  public Store store(String location) {
    return Store.isRemote(location)
        ? new HadoopStore(SparkHadoopUtil.get().newConfiguration(new SparkConf()))
        : new LocalStore();
  }

  private static SparkConf configuration(String master) {
    SparkConf conf = new SparkConf();
    boolean submitted = conf.contains("spark.master");
    if (master.startsWith("local")) {
      // The host name also spares Spark a look-up of this machine's own, which can take seconds.
      Utils.setCustomHostname(LOOPBACK);
      conf.setIfMissing("spark.driver.host", LOOPBACK)
          .setIfMissing("spark.driver.bindAddress", LOOPBACK)
          .setExecutorEnv("SPARK_LOCAL_IP", LOOPBACK)
          .setIfMissing("spark.ui.enabled", "false")
          .setIfMissing("spark.log.level", "ERROR");
    }
    if (SparkWorkers.inOneJvm(master)) {
      // Spark makes up a secret, which keeps the machine's other users from its loopback ports.
      conf.setIfMissing("spark.authenticate", "true");
    } else if (!submitted) {
      conf.setJars(new String[] {Build.home().toUri().toString()})
          .setIfMissing("spark.ui.enabled", "false");
    }
    if (!submitted && master.startsWith("local-cluster")) {
      // These executors start from jars/, which leaves out the libraries that the jar holds.
      conf.set("spark.executor.extraClassPath", Build.home().toString())
          .setExecutorEnv("SPARK_SCALA_VERSION", "2.13");
    }
    // A standalone worker starts a cluster-mode driver with this closed, and then Kryo cannot
    // start.
    boolean kryoWorks =
        Object.class.getModule().isOpen("java.nio", SparkPlatform.class.getModule());
    return conf.setMaster(master)
        .setAppName(conf.get("spark.app.name", "warpsweep"))
        .set(
            "spark.serializer", (kryoWorks ? KryoSerializer.class : JavaSerializer.class).getName())
        .set("spark.kryo.registrator", Registrator.class.getName())
        .set("spark.kryo.registrationRequired", "true")
        .setIfMissing("spark.kryoserializer.buffer.max", "1g")
        .setIfMissing("spark.driver.maxResultSize", "0")
        .setIfMissing("spark.ui.showConsoleProgress", "false")
        .setIfMissing("spark.log.level", "WARN");
  }
}
