package dev.warpsweep.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpsweep.workload.Variant;
import dev.warpsweep.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceFoldersTest {
  @TempDir Path folder;

  @Test
  void variantsWhoseNamesDifferOnlyInPunctuationOrCaseGetFoldersOfTheirOwn() throws IOException {
    Files.writeString(folder.resolve("k.cu"), "");
    Path file =
        Files.writeString(
            folder.resolve("w.yaml"),
            "kernel: k\nsource: k.cu\nparams: {A: ['1+2', '1/2', x, X, 8], B: [4]}\ngrid: 1\nblock: 1\n");
    List<Variant> variants = Workload.read(file).variants(Map.of());

    List<Path> folders = TraceFolders.of(Path.of("out"), variants);

    assertThat(folders)
        .map(path -> path.toString().toLowerCase(Locale.ROOT))
        .doesNotHaveDuplicates();
    assertThat(folders.get(4)).hasToString("out/w/A-8_B-4");
    assertThatThrownBy(() -> TraceFolders.of(folder, List.of(variants.get(0), variants.get(0))))
        .hasMessageContaining("two workloads are named 'w'");
  }
}
