package dev.warpsweep.io.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputFolderTest {
  private static final List<String> NAMES = List.of("lines.parquet", "results.csv");

  @TempDir Path folder;

  /** A disk on which the given call to write or move fails, and every later change as well. */
  private static Store failingAt(int step) {
    int[] left = {step};
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, args) -> {
              if (Set.of("create", "move", "delete").contains(method.getName()) && left[0]-- <= 0) {
                throw new IOException("No space left on device");
              }
              try {
                return method.invoke(new LocalStore(), args);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  private void publish(Store store, String text) throws IOException {
    Path ready = Files.createTempDirectory(folder, "ready");
    for (String name : NAMES) {
      Files.writeString(ready.resolve(name), text);
    }
    new OutputFolder(store, folder + "/out").publish(ready, List.of("results.csv"));
  }

  @Test
  void aLinkToNothingIsRefusedBeforeAnyResultMoves() throws IOException {
    Path out = Files.createDirectory(folder.resolve("out"));
    Files.createSymbolicLink(out.resolve("results.csv"), folder.resolve("gone"));
    assertThatThrownBy(() -> publish(new LocalStore(), "new")).hasMessageContaining("a link");
    assertThat(out.resolve("lines.parquet")).doesNotExist();
  }

  @Test
  void whereverPublishingStopsTheResultsAreWholeOrAbsentAndTheNextSweepSucceeds()
      throws IOException {
    Path results = folder.resolve("out/results.csv");
    for (int step = 0; step < 12; step++) {
      publish(new LocalStore(), "old");
      Store disk = failingAt(step);
      assertThatThrownBy(() -> publish(disk, "newer")).hasMessageContaining("No space");
      if (Files.exists(results)) {
        assertThat(results).hasSameTextualContentAs(folder.resolve("out/lines.parquet"));
      }
    }
    assertThat(results).hasContent("newer");
  }

  @Test
  void anEditThatKeepsAResultsSizeIsKept() throws IOException {
    publish(new LocalStore(), "old");
    Path edited = Files.writeString(folder.resolve("out/results.csv"), "odd");
    assertThatThrownBy(() -> publish(new LocalStore(), "new")).hasMessageContaining("was changed");
    assertThat(edited).hasContent("odd");
  }

  @Test
  void resultsThatTheFirstReleaseClaimedByTheirSizeAreReplaced() throws IOException {
    new LocalStore().create(folder + "/out/.warpsweep/written/results.csv=3").close();
    Path results = Files.writeString(folder.resolve("out/results.csv"), "old");
    publish(new LocalStore(), "new");
    assertThat(results).hasContent("new");
    assertThat(folder.resolve("out/.warpsweep/written/results.csv=3")).doesNotExist();
  }

  @Test
  void aFullDiskNamesTheFile() throws IOException {
    assumeTrue(Files.exists(Path.of("/dev/full")));
    Path file = Files.createSymbolicLink(folder.resolve("results.csv"), Path.of("/dev/full"));
    assertThatThrownBy(() -> LocalStore.write(file, "text"))
        .hasMessageStartingWith("cannot write " + file);
  }
}
