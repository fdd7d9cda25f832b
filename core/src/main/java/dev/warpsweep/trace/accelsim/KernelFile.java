package dev.warpsweep.trace.accelsim;

import dev.warpsweep.isa.sass.Mnemonic;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.LanePattern;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One launch's {@code .traceg} file, which can be read through any number of times. */
final class KernelFile {
  /** Hears the blocks in rising order, and the warps of each in rising order. */
  interface Listener {
    default void beginBlock(long block) {}

    /** {@code addresses} is indexed by lane, and valid for the active ones if it has any. */
    void instruction(Traced instruction, int mask, long[] addresses);

    /** Ends the warp whose instructions were just heard. */
    void endWarp(int warp);
  }

  private static final int MAX_WARP_INSTRUCTIONS = 1 << 28;
  private static final int MAX_DISTINCT_INSTRUCTIONS = 1 << 20;

  /** The post-processor leaves out blocks that recorded nothing; this many is a broken file. */
  private static final long MAX_EMPTY_BLOCKS = 1 << 16;

  private record Identity(long pc, int line, String text) {}

  private final Path file;
  private final Header header;

  /** A PC is an offset within its function, so it takes the text too to tell two apart. */
  private final Map<Identity, Traced> known = new LinkedHashMap<>();

  private final long[] addresses = new long[LanePattern.LANES];

  KernelFile(Path file) throws IOException {
    this.file = file;
    try (WordReader in = new WordReader(file)) {
      header = Header.read(in);
    }
  }

  Header header() {
    return header;
  }

  /** The instructions read so far, in the order in which they were first met. */
  Collection<Traced> instructions() {
    return known.values();
  }

  /** Blocks and warps that the file leaves out are heard as having no instructions. */
  void read(Listener listener) throws IOException {
    try (WordReader in = new WordReader(file)) {
      Header.read(in);
      long next = 0;
      long empty = 0;
      boolean more = in.startsWith("#BEGIN_TB") || in.nextLine();
      for (; more; more = in.nextLine()) {
        if (!in.startsWith("#BEGIN_TB")) {
          throw in.unexpected("#BEGIN_TB, as in a .traceg file from Accel-Sim's post-processor");
        }
        long block = blockIndex(in);
        empty += block - next;
        if (block < next || empty > MAX_EMPTY_BLOCKS) {
          throw in.unexpected("block number " + next + ": blocks come in order, x fastest");
        }
        for (; next < block; next++) {
          listener.beginBlock(next);
          endWarps(0, header.warpsPerBlock(), listener);
        }
        listener.beginBlock(next++);
        readWarps(in, listener);
      }
      if (next < header.grid().count()) {
        throw in.error(
            "the file is cut short: found " + next + " blocks, expected " + header.grid().count());
      }
    }
  }

  private long blockIndex(WordReader in) throws IOException {
    in.nextLine();
    Dim3 at = Header.extent(in, value(in, "thread block"), 0);
    Dim3 grid = header.grid();
    if (at.x() >= grid.x() || at.y() >= grid.y() || at.z() >= grid.z()) {
      throw in.unexpected("a block within the grid of " + grid);
    }
    return at.x() + grid.x() * (at.y() + (long) grid.y() * at.z());
  }

  private void readWarps(WordReader in, Listener listener) throws IOException {
    int next = 0;
    while (!(in.nextLine() && in.startsWith("#END_TB"))) {
      if (in.startsWith("cluster")) {
        continue;
      }
      int warp = number(in, "warp", next, header.warpsPerBlock() - 1);
      endWarps(next, warp, listener);
      in.nextLine();
      Traced last = null;
      for (int left = number(in, "insts", 0, MAX_WARP_INSTRUCTIONS); left > 0; left--) {
        in.nextLine();
        last = readInstruction(in, last, listener);
      }
      listener.endWarp(warp);
      next = warp + 1;
    }
    endWarps(next, header.warpsPerBlock(), listener);
  }

  private Traced readInstruction(WordReader in, @Nullable Traced last, Listener listener) {
    for (int column = header.tracerVersion() < 3 ? 4 : 0; column > 0; column--) {
      in.decimal("an instruction's block and warp");
    }
    int line = header.lineInfo() ? in.count("a source line", Integer.MAX_VALUE) : 0;
    long pc = in.hex("an instruction's PC");
    long mask = in.hex("a lane mask");
    if (mask >>> LanePattern.LANES != 0) {
      throw in.error("found a mask of more than 32 lanes");
    }
    Traced instruction = last == null ? null : last.lastSuccessor;
    if (instruction == null
        || instruction.pc != pc
        || instruction.source.line() != line
        || !in.skip(instruction.text)) {
      instruction = identify(in, pc, line);
    }
    if (last != null) {
      last.lastSuccessor = instruction;
    }
    if (instruction.hasAddresses) {
      readAddresses(in, (int) mask);
    }
    listener.instruction(instruction, (int) mask, addresses);
    return instruction;
  }

  private Traced identify(WordReader in, long pc, int line) {
    Traced read = new Traced(in, pc, line);
    if (read.opcode.is(Mnemonic.DEPBAR) && in.hasWord()) {
      read.immediate = (int) Math.max(0, Math.min(63, in.decimal("the groups left pending")));
    }
    Identity identity = new Identity(pc, line, new String(read.text, StandardCharsets.UTF_8));
    if (known.size() > MAX_DISTINCT_INSTRUCTIONS) {
      throw in.error("found more than " + MAX_DISTINCT_INSTRUCTIONS + " distinct instructions");
    }
    return known.computeIfAbsent(identity, unused -> read);
  }

  /** The mask and the mode say how many words there are; tracers differ in what follows them. */
  private void readAddresses(WordReader in, int mask) {
    int mode = in.count("an address mode", 2);
    long address = mode == 0 || mask == 0 ? 0 : in.hex("a base address");
    long stride = mode == 1 && mask != 0 ? in.decimal("a stride") : 0;
    for (int waiting = mask; waiting != 0; waiting &= waiting - 1) {
      if (mode == 0) {
        address = in.hex("an address for each active lane");
      } else if (waiting != mask) {
        address += mode == 1 ? stride : in.decimal("a delta for each active lane but the first");
      }
      if (!InferredBuffers.isAddress(address)) {
        throw in.error("found 0x" + Long.toHexString(address) + ", which is no GPU's address");
      }
      addresses[Integer.numberOfTrailingZeros(waiting)] = address;
    }
  }

  private static void endWarps(int from, int to, Listener listener) {
    for (int warp = from; warp < to; warp++) {
      listener.endWarp(warp);
    }
  }

  private static String value(WordReader in, String key) {
    String[] sides = in.rest().split("=", 2);
    if (sides.length < 2 || !sides[0].strip().equals(key)) {
      throw in.unexpected("'" + key + " = ...'" + (key.equals("warp") ? " or #END_TB" : ""));
    }
    return sides[1].strip();
  }

  private static int number(WordReader in, String key, int least, int most) {
    String text = value(in, key);
    int number = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
    if (number < least || number > most) {
      throw in.unexpected("a number from " + least + " to " + most);
    }
    return number;
  }
}
