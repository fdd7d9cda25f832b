package dev.warpsweep.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.io.files.Store;
import dev.warpsweep.sweep.workers.Platform;
import dev.warpsweep.sweep.workers.Threads;
import dev.warpsweep.sweep.workers.Workers;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class SparkMainTest {
  private int starts;

  private int startsFor(String master, String deployMode) {
    Properties settings = new Properties();
    settings.putAll(Map.of("spark.master", master, "spark.submit.deployMode", deployMode));
    Platform counting =
        new Platform() {
          @Override
          public Workers start(@Nullable String unused) {
            starts++;
            return new Threads(1, this);
          }

          @Override
          public Store store(String location) {
            return new LocalStore();
          }
        };
    assertThat(SparkMain.run(new String[] {"--version"}, counting, settings)).isZero();
    return starts;
  }

  @Test
  void onlyAYarnClustersDriverStartsSparkForACommandWithNoTasks() {
    assertThat(startsFor("yarn", "client")).isZero();
    assertThat(startsFor("spark://host:7077", "cluster")).isZero();
    assertThat(startsFor("yarn", "cluster")).isOne();
  }

  @Test
  void withNoMasterTasksRunOnThreads() {
    try (Workers workers = new SparkPlatform().start(null)) {
      assertThat(workers).isInstanceOf(Threads.class);
    }
  }
}
