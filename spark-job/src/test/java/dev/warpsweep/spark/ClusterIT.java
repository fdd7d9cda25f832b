package dev.warpsweep.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.cli.Main;
import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.io.files.Store;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A real spark-submit, a standalone master with two workers, and HDFS, all on loopback. */
class ClusterIT {
  private static final String SPARK_HOME = System.getenv("SPARK_HOME");
  private static final List<Child> DAEMONS = new ArrayList<>();

  @TempDir static Path folder;
  private static MiniDFSCluster hdfs;
  private static Store store;
  private static String root;
  private static String master;
  private static byte[] expected;

  @BeforeAll
  static void startCluster() throws Exception {
    assertThat(SPARK_HOME).as("SPARK_HOME, which must name a Spark 4.1").isNotNull();
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    master = "spark://127.0.0.1:" + port;
    Child masterProcess =
        daemon(
            "-Dspark.master.rest.enabled=false",
            "org.apache.spark.deploy.master.Master",
            "--port",
            "" + port);

    Configuration configuration = new Configuration();
    hdfs = new MiniDFSCluster.Builder(configuration, folder.resolve("hdfs").toFile()).build();
    root = "hdfs://127.0.0.1:" + hdfs.getNameNodePort();
    store = new HadoopStore(configuration);
    new LocalStore().copy(Sweeps.TRACES.toString(), store, root + "/example traces");
    new LocalStore().copy(Child.JAR, store, root + "/warpsweep.jar");
    expected = Sweeps.withoutSpark(List.of(Sweeps.TRACES.toString()), folder.resolve("plain"));

    masterProcess.await(() -> masterProcess.output().contains("ALIVE"));
    for (String name : List.of("first", "second")) {
      daemon(
          "org.apache.spark.deploy.worker.Worker",
          "--cores",
          "2",
          "--memory",
          "3g",
          "--work-dir",
          folder.resolve(name).toString(),
          master);
    }
    masterProcess.await(() -> masterProcess.output().split("Registering worker", -1).length > 2);
  }

  private static Child daemon(String... words) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Child.JAVA, "-Xmx512m", "-XX:TieredStopAtLevel=1", "-cp", SPARK_HOME + "/jars/*"));
    command.addAll(List.of(words));
    command.addAll(List.of("--host", "127.0.0.1", "--webui-port", "0"));
    DAEMONS.add(Child.start(folder, SPARK_HOME, command));
    return DAEMONS.get(DAEMONS.size() - 1);
  }

  @AfterAll
  static void stopCluster() {
    DAEMONS.forEach(Child::close);
    if (hdfs != null) {
      hdfs.shutdown();
    }
  }

  /** In cluster mode, spark-submit succeeds even if the driver fails; its log is with a worker. */
  private static String workersLogs() {
    try (Stream<Path> files = Files.walk(folder)) {
      StringBuilder logs = new StringBuilder();
      for (Path log :
          files
              .filter(file -> file.endsWith("stderr") && file.toString().contains("driver-"))
              .toList()) {
        logs.append(Files.readString(log));
      }
      return logs.toString();
    } catch (IOException e) {
      return e.toString();
    }
  }

  private static List<String> submit(String mode, boolean exampleSettings) throws IOException {
    Path settings =
        exampleSettings
            ? Path.of("../conf/spark/standalone.conf").toAbsolutePath()
            : Files.writeString(
                folder.resolve("bare.conf"), "spark.standalone.submit.waitAppCompletion true");
    return List.of(
        SPARK_HOME + "/bin/spark-submit",
        "--properties-file",
        settings.toString(),
        "--master",
        master,
        "--deploy-mode",
        mode,
        "--driver-memory",
        "1g",
        "--executor-memory",
        "1g",
        "--executor-cores",
        "1",
        "--total-executor-cores",
        "2",
        "--conf",
        "spark.ui.enabled=false",
        "--conf",
        "spark.master.rest.enabled=false",
        "--class",
        SparkMain.class.getName(),
        mode.equals("client") ? Child.JAR : root + "/warpsweep.jar");
  }

  @ParameterizedTest
  @CsvSource({"client, true", "cluster, true", "cluster, false"})
  void aSweepFromHdfsToHdfsGivesTheSameBytesAsPlainThreads(String mode, boolean exampleSettings)
      throws Exception {
    String out = root + "/results/" + mode + "-" + exampleSettings;
    try (Child driver =
        Child.start(
            folder,
            SPARK_HOME,
            Sweeps.words(submit(mode, exampleSettings), List.of(root + "/example*"), out))) {
      String said = driver.succeed();
      assertThat(store.find(out + "/report.html")).as(() -> said + workersLogs()).isPresent();
    }
    try (InputStream results = store.open(out + "/results.csv")) {
      assertThat(results).hasBinaryContent(expected);
    }
  }

  @Test
  void executorsExportFromHdfsToHdfsWhatPlainThreadsDo() throws Exception {
    String results = root + "/results/to-export";
    new LocalStore().copy(folder.resolve("plain").toString(), store, results);
    List<String> export =
        List.of("export", "--table", "l2", "--where", "variant == 'TILE=16' && arch == 't4'");
    List<String> command = new ArrayList<>(submit("client", true));
    command.addAll(export);
    command.addAll(List.of(results, "--out", root + "/l2.csv"));
    try (Child driver = Child.start(folder, SPARK_HOME, command)) {
      driver.succeed();
    }
    Stream<String> plain = Stream.of(folder + "/plain", "--out", folder + "/l2.csv");
    assertThat(
            Main.commandLine()
                .execute(Stream.concat(export.stream(), plain).toArray(String[]::new)))
        .isZero();
    try (InputStream exported = store.open(root + "/l2.csv")) {
      assertThat(exported).hasBinaryContent(Files.readAllBytes(folder.resolve("l2.csv")));
    }
  }
}
