package dev.warpsweep.workload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFileTest {
  @TempDir Path folder;

  private Allocation buffer(String name, byte[] contents, String keys) throws IOException {
    Files.write(folder.resolve(name), contents);
    Files.writeString(folder.resolve("k.cu"), "");
    String text = "{kernel: k, source: k.cu, grid: 1, block: 1, args: [{name: a, file: %s, %s}]}";
    Path file = Files.writeString(folder.resolve("k.yaml"), text.formatted(name, keys));
    return Workload.read(file).variants(Map.of()).get(0).buffers().get(0);
  }

  /** Six bytes. */
  private static byte[] numpy(String type, int elements) {
    String header =
        "{'descr': '%s', 'fortran_order': False, 'shape': (1, %d), }\n".formatted(type, elements);
    return ("\u0093NUMPY\1\0" + (char) header.length() + "\0" + header + "\1\0\2\0\3\0")
        .getBytes(ISO_8859_1);
  }

  @Test
  void aNumpyFileGivesTypeCountAndContents() throws IOException {
    Allocation buffer = buffer("a.npy", numpy("<i2", 3), "");
    ByteBuffer tail = ByteBuffer.allocate(4);
    buffer.write(1, 2, tail);
    assertThat(buffer.count()).isEqualTo(3);
    assertThat(tail.array()).containsExactly(2, 0, 3, 0);
    assertThatThrownBy(() -> buffer("a.npy", numpy("<i2", 3), "type: float32"))
        .hasMessageContaining("holds int16, expected float32");
  }

  @Test
  void opaqueElementsAreTheNarrowFloats() throws IOException {
    assertThat(buffer("a.npy", numpy("|V2", 3), "").type()).isEqualTo(ElementType.BFLOAT16);
    assertThat(buffer("a.npy", numpy("<V2", 3), "type: bfloat16").count()).isEqualTo(3);
    assertThat(buffer("a.npy", numpy("|V1", 6), "type: float8_e5m2").count()).isEqualTo(6);
    assertThatThrownBy(() -> buffer("a.npy", numpy("|V1", 6), ""))
        .hasMessageContaining("'type' is missing");
  }

  @Test
  void numbersWrittenAsTextAreNeverTakenForRawElements() {
    String table = "x;y\r\n0,25;17\r\n0,5;3\r\n";
    for (byte[] saved : new byte[][] {table.getBytes(UTF_8), table.getBytes(UTF_16)}) {
      for (String type : new String[] {"float32", "uint8"}) {
        assertThatThrownBy(() -> buffer("values.dat", saved, "count: 2, type: " + type))
            .hasMessageContainingAll(
                "k.yaml:1: args[0].file: ", "values.dat is text", "numpy.save");
      }
    }
  }

  @Test
  void aTableWithOnlyItsHeaderIsTextToo() {
    assertThatThrownBy(() -> buffer("a.csv", "x,y\n".getBytes(UTF_8), "type: float32"))
        .hasMessageContaining("is text");
  }

  @Test
  void anArchiveIsNeverTakenForRawElements() throws IOException {
    ByteArrayOutputStream saved = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(saved)) {
      zip.putNextEntry(new ZipEntry("a.npy"));
      zip.write(numpy("<i2", 3));
    }
    assertThatThrownBy(() -> buffer("a.npz", saved.toByteArray(), "type: int8"))
        .hasMessageContaining("is a zip archive");
  }

  @Test
  void proseForAKernelThatReadsBytesAndAnythingNamedBinStayRaw() throws IOException {
    assertThat(buffer("book.txt", "Chapter 1. A cache\n".getBytes(UTF_8), "type: char").count())
        .isEqualTo(19);
    assertThat(buffer("a.bin", "1,2,3,4\n".getBytes(UTF_8), "type: int32").count()).isEqualTo(2);
    assertThat(buffer("a.dat", new byte[] {'1', 0, 0, 0}, "type: int32").count()).isEqualTo(1);
  }
}
