package dev.warpsweep.trace.accelsim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpsweep.BadInputException;
import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Architectures;
import dev.warpsweep.model.Counter;
import dev.warpsweep.model.LaunchResult;
import dev.warpsweep.model.Replay;
import dev.warpsweep.model.ReplayOptions;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.store.StoredTrace;
import dev.warpsweep.trace.store.TraceWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

class AccelSimImporterTest {
  private static final Architecture T4 = Architectures.load("t4");

  @TempDir Path root;

  private static String file(int version, String... lines) {
    return """
        -kernel name = _Z1kPf
        -grid dim = (1,1,1)
        -block dim = (32,1,1)
        -shmem = 1024
        -nregs = 16
        -binary version = 80
        -shmem base_addr = 0x00007f0002000000
        -local mem base_addr = 0x00007f0000000000
        -accelsim tracer version = %d

        #traces format = anything
        #BEGIN_TB
        thread block = 0,0,0
        warp = 0
        insts = %d
        %s
        #END_TB
        """
        .formatted(version, lines.length, String.join(" \n", lines));
  }

  private Trace read(String name, byte[] kernel) throws IOException {
    Files.writeString(
        root.resolve("kernelslist.g"),
        "MemcpyHtoD,0x10000000,256\nMemcpyDtoH,0x0,1\n" + name + "\n");
    Files.write(root.resolve(name), kernel);
    try (TraceWriter writer = new TraceWriter(root.resolve("trace"))) {
      writer.finish(new AccelSimImporter().read(root, "k", writer, note -> {}));
    }
    return StoredTrace.open(root.resolve("trace"));
  }

  private Trace read(String text) throws IOException {
    return read("kernel-1.traceg", text.getBytes(StandardCharsets.UTF_8));
  }

  /** Each request as its space, access, width and its lanes' addresses. */
  private static List<String> requests(Trace trace) {
    List<String> requests = new ArrayList<>();
    trace
        .chunks(0)
        .next()
        .visit(
            0,
            0,
            (index, pattern, base) -> {
              Site site = trace.code(0).sites().get(index);
              String lanes =
                  IntStream.range(0, pattern.activeLanes())
                      .mapToObj(rank -> Long.toHexString(base + pattern.offsetOfRank(rank)))
                      .collect(Collectors.joining(" "));
              requests.add(
                  site.space() + " " + site.access() + " " + site.widthBytes() + ": " + lanes);
            });
    return requests;
  }

  @Test
  void kLanesHaveKMinusOneDeltasWhateverFollowsThem() throws IOException {
    Trace trace =
        read(
            file(
                6,
                "0000 00048020 1 R8 LDG.E 1 R2 4 2 0x10000000 80 -16 7 0 NoVal",
                "0010 00000001 1 R9 LDG.E.S8 1 R2 4 2 0x10000004 9",
                "0020 00000000 1 R7 LDG.E 1 R4 4 1 0x0 0",
                "0030 00000006 0 STG.E.64 2 R4 UR6 8 1 0x10000008 8 0",
                "0040 00000005 0 STG.E 2 R4 R6 4 0 0x10000000 0x110000000"));
    assertThat(requests(trace))
        .containsExactly(
            "GLOBAL LOAD 4: 10000000 10000050 10000040",
            "GLOBAL LOAD 1: 10000004",
            "GLOBAL STORE 8: 10000008 10000010",
            "GLOBAL STORE 4: 10000000 110000000");
    assertThat(trace.manifest().buffers())
        .extracting(Buffer::name)
        .containsExactly("0x10000000", "0x110000000");
  }

  @Test
  void asyncCopiesMatrixLoadsGenericStoresAndUnknownArithmeticAreAccepted() throws IOException {
    Trace trace =
        read(
            file(
                5,
                "0000 00000003 0 LDGSTS.E.BYPASS.128 2 R1 R2 16 1 0x10000000 16 0",
                "0010 ffffffff 1 R4 LDSM.16.M88 1 R1 2 1 0x0 16 0",
                "0020 00000007 0 ST.E.SYS 2 R2 R4 4 0 0x7f0002000010 0x7f0000fffbd4 0x10000000 0",
                "0030 ffffffff 1 R5 FROBNICATE 1 R4 0 0"));
    assertThat(requests(trace))
        .containsExactly(
            "GLOBAL ASYNC_LOAD 16: 10000000 10000010",
            "SHARED ASYNC_STORE 16: 0 10",
            "SHARED MATRIX_LOAD 16: 0 10 20 30 40 50 60 70",
            "GLOBAL STORE 4: 10000000",
            "SHARED STORE 4: 10",
            "LOCAL STORE 4: 4");
  }

  @Test
  void theFirstUserOfALoadWaitsForItAndADependentAddStalls() throws IOException {
    List<Instruction> code =
        read(file(
                3,
                "0000 ffffffff 1 R4 LDG.E.64 1 R2 8 1 0x10000000 8",
                "0010 ffffffff 1 R8 IADD3 1 R2 0",
                "0020 ffffffff 1 R9 FADD 2 R5 R8 0",
                "0030 ffffffff 1 R10 FADD 1 R4 0"))
            .code(0)
            .stretches()
            .get(0);
    assertThat(code).extracting(Instruction::writeScoreboard).containsExactly(0, -1, -1, -1);
    assertThat(code).extracting(Instruction::waitMask).containsExactly(0, 0, 1, 0);
    assertThat(code).extracting(Instruction::stallCycles).containsExactly(1, 4, 1, 1);
  }

  @Test
  void aLoadIsWaitedForInTheLoopsNextTrip() throws IOException {
    String[] trip = {
      "0000 ffffffff 1 R9 FADD 1 R4 0",
      "0010 ffffffff 1 R4 LDG.E 1 R2 4 1 0x10000000 4",
      "0020 ffffffff 0 BRA 0 0"
    };
    Code code = read(file(3, trip[0], trip[1], trip[2], trip[0], trip[1], trip[2])).code(0);
    assertThat(code.stretches()).hasSize(1);
    assertThat(code.stretches().get(0).get(0).waitMask()).isEqualTo(1);
  }

  @Test
  void oldTracersLineNumbersXzAndWindowsTextGiveTheSameRequests() throws IOException {
    String line = "0000 00000003 1 R8 LDG.E 1 R2 4 1 0x10000000 4";
    List<String> expected = List.of("GLOBAL LOAD 4: 10000000 10000004");
    assertThat(requests(read(file(1, "0 0 0 0 " + line).replace("version = 1", "version = 1.2"))))
        .isEqualTo(expected);
    assertThat(requests(read("-enable lineinfo = 1\n" + file(4, "17 " + line))))
        .isEqualTo(expected);
    assertThat(requests(read("\uFEFF" + file(4, line).replace("\n", "\r\n").strip())))
        .isEqualTo(expected);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream xz = new XZOutputStream(packed, new LZMA2Options(1))) {
      xz.write(file(4, line).getBytes(StandardCharsets.UTF_8));
    }
    assertThat(requests(read("kernel-1.traceg.xz", packed.toByteArray()))).isEqualTo(expected);
    assertThatThrownBy(
            () ->
                read("kernel-1.traceg.xz", Arrays.copyOf(packed.toByteArray(), packed.size() - 9)))
        .hasMessageContaining("xz data is damaged or cut short");
  }

  @Test
  void blocksAndWarpsThatRecordedNothingStillReplay() throws IOException {
    String text =
        file(5, "0000 ffffffff 0 BAR.SYNC 0 0 0", "0010 00000003 1 R8 LDG.E 1 R2 4 1 0x10000000 4");
    Trace trace =
        read(
            text.replace("(1,1,1)", "(3,1,1)")
                .replace("= 0,0,0", "= 2,0,0")
                .replace("(32,1,1)", "(96,1,1)")
                .replace("warp = 0", "warp = 1"));
    LaunchResult.Ran ran = (LaunchResult.Ran) Replay.run(trace, T4, ReplayOptions.DEFAULT).get(0);
    assertThat(ran.warpInstructions()).isEqualTo(2);
    assertThat(ran.total().get(Counter.GLOBAL_LOAD_SECTORS)).isEqualTo(1);
  }

  @Test
  void aMalformedLineIsNamed() {
    assertThatThrownBy(() -> read(file(5, "0000 00000007 1 R8 LDG.E 1 R2 4 2 0x10000000 4")))
        .hasMessageEndingWith(
            "kernel-1.traceg:16: found the end of the line, expected a delta for each active lane but the first");
    assertThatThrownBy(() -> read(file(5, "0000 00000001 0 UTMALDG.2D 0 128 0x0")))
        .hasMessageContaining("UTMALDG.2D is a bulk (TMA) copy");
    assertThatThrownBy(() -> read(file(5, "0000 00000001 0 NEWLOAD 0 4 2 0x0")))
        .hasMessageContaining("NEWLOAD touches memory");
    assertThatThrownBy(
            () -> read(file(5, "0000 00000001 0 EXIT 0 0").replace("(1,1,1)", "(2,1,1)")))
        .hasMessageContaining("cut short: found 1 blocks, expected 2");
    assertThatThrownBy(() -> read(file(5).split("#")[0]))
        .hasMessageContaining("cut short: found 0 blocks");
  }

  @Test
  void anyTextGivesATraceOrALocatedError() throws IOException {
    byte[] good =
        file(
                5,
                "0000 ffffffff 1 R4 LDG.E.64 1 R2 8 1 0x10000000 8 0",
                "0010 00000103 0 ST.E 2 R2 R4 4 2 0x7f0000fffbd0 -4 8 0",
                "0020 ffffffff 0 DEPBAR.LE 0 0 1",
                "0030 ffffffff 0 BAR.SYNC 0 0 0",
                "0000 ffffffff 1 R4 LDG.E.64 1 R2 8 1 0x10000100 8 0")
            .getBytes(StandardCharsets.UTF_8);
    SplittableRandom random = new SplittableRandom(0);
    String alphabet = "0123456789f-. \n#=,Rx\0";
    String[] pieces =
        "0,1,-1,64,255,999999999,ffffffff,0xffffffffffffff,9223372036854775807,R254,LDS,STL,LDSM,LDGSTS,ATOMS,RED,LDC,TEX,BRA,EXIT,U8,128,"
            .split(",", -1);
    int refused = 0;
    int rounds = Integer.getInteger("fuzz.rounds", 300);
    for (int round = 0; round < rounds; round++) {
      byte[] text =
          Arrays.copyOf(good, round % 10 == 0 ? 1 + random.nextInt(good.length) : good.length);
      for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
        text[random.nextInt(text.length)] =
            (byte) alphabet.charAt(random.nextInt(alphabet.length()));
      }
      if (round % 2 == 1) {
        String[] words = new String(good, StandardCharsets.UTF_8).split("\\b");
        for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
          words[random.nextInt(words.length)] = pieces[random.nextInt(pieces.length)];
        }
        text = String.join("", words).getBytes(StandardCharsets.UTF_8);
      }
      try {
        assertThat(Replay.run(read("kernel-1.traceg", text), T4, ReplayOptions.DEFAULT)).hasSize(1);
      } catch (BadInputException e) {
        assertThat(e.getMessage()).containsPattern("kernel-1.traceg:\\d+: ");
        refused++;
      }
    }
    assertThat(refused).isBetween(1, rounds - 1);
  }
}
