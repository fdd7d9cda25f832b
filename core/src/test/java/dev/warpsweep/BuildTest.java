package dev.warpsweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.io.files.LocalStore;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BuildTest {
  @TempDir Path folder;

  private void write(String name, String text) throws IOException {
    try (OutputStream out = new LocalStore().create(folder + "/dev/warpsweep/" + name)) {
      out.write(text.getBytes(StandardCharsets.UTF_8));
    }
  }

  private String fingerprint() {
    return new Build(folder).digestFrom(List.of("dev/warpsweep/a/Root.class"));
  }

  @Test
  void aFingerprintChangesWithWhatItsClassesReachInAnyPackageAndWithNothingElse()
      throws IOException {
    write("a/Root.class", "\1()Ldev/warpsweep/b/Used;\1");
    write("b/Used.class", "dev/warpsweep/c/Far$Inner\7dev/warpsweep/a/Root");
    write("c/Far$Inner.class", "1");
    String first = fingerprint();

    write("a/Unused.class", "dev/warpsweep/a/Root");
    write("d/other.txt", "1");
    assertThat(fingerprint()).isEqualTo(first);

    write("c/Far$Inner.class", "2");
    String second = fingerprint();
    write("b/table.txt", "1");
    assertThat(List.of(first, second, fingerprint())).doesNotHaveDuplicates();
  }
}
