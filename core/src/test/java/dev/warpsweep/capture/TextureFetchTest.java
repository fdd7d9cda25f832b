package dev.warpsweep.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.capture.execute.ExecutingBackend;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Space;
import dev.warpsweep.trace.Texture;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.store.StoredTrace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextureFetchTest {
  @TempDir Path folder;

  @Test
  void weightsAreRoundedToEightBitsAndATexelOfWeightZeroIsLeftOut() {
    assertThat(
            fetches(
                """
                out[0] = tex2D<float>(image, 4.5f + 1 / 1024.f, 2.7f)
                       + tex2D<float>(image, 8.5f + 2 / 1024.f, 2.5f)
                       + tex2D<float>(image, 12.5f + 1022 / 1024.f, 2.5f);
                """))
        .containsExactlyInAnyOrder("4,2 centred 1", "8,2 centred 2", "13,2 centred 3");
  }

  @Test
  void fetchesOnBothSidesOfADivisionKeepTheirOwnCoordinates() {
    assertThat(
            fetches(
                """
                out[0] = (tex2D<float>(image, 1.5f, 0.5f) + tex2D<float>(image, 2.5f, 0.5f)) / out[2];
                out[1] = (tex2D<float>(image, 3.5f, 0.5f) + tex2D<float>(image, 4.5f, 0.5f)) / out[3];
                out[4] = tex2D<float>(image, 5.5f, 0.5f);
                """))
        .map(fetch -> fetch.split(",")[0])
        .containsExactlyInAnyOrder("1", "2", "3", "4", "5");
  }

  private List<String> fetches(String body) {
    Compiled.Ready ready =
        new Workloads(folder)
            .ready(
                "__global__ void k(cudaTextureObject_t image, float* out) {" + body + "}",
                """
                kernel: k
                grid: 1
                block: 1
                args:
                  - {name: image, type: float32, texture: [16, 16], filter: linear}
                  - {name: out, type: float32, count: 8, fill: iota}
                """);
    Capture.run(ready, new ExecutingBackend(), Sampling.EXACT, folder.resolve("trace"));
    Trace trace = StoredTrace.open(folder.resolve("trace"));
    Texture image = trace.manifest().buffers().get(0).texture();
    List<String> fetches = new ArrayList<>();
    Chunk.Visitor visitor =
        (site, pattern, base) -> {
          if (trace.code(0).sites().get(site).space() == Space.TEXTURE) {
            fetches.add(
                image.x(base) + "," + image.y(base) + " centred " + Texture.centredAxes(base));
          }
        };
    trace.chunks(0).next().visit(0, 0, visitor);
    return fetches;
  }
}
