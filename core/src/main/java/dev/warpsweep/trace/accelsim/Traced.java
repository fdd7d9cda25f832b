package dev.warpsweep.trace.accelsim;

import com.carrotsearch.hppc.IntArrayList;
import dev.warpsweep.isa.sass.Feature;
import dev.warpsweep.isa.sass.MemoryOperation;
import dev.warpsweep.isa.sass.Mnemonic;
import dev.warpsweep.isa.sass.Opcode;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.SourceLine;
import dev.warpsweep.trace.Space;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An instruction of the traced code, and what the trace shows of its place in the flow. */
final class Traced {
  /** The format has no file names, so this stands for whichever file a line is in. */
  private static final String SOURCE_FILE = "source";

  /** These may come with addresses, and move no data. */
  private static final Set<Mnemonic> CONTROLS =
      Set.of(
          Mnemonic.CCTL,
          Mnemonic.CCTLL,
          Mnemonic.CCTLT,
          Mnemonic.QSPC,
          Mnemonic.SYNCS,
          Mnemonic.ARRIVES,
          Mnemonic.MEMBAR,
          Mnemonic.FENCE);

  private static final Pattern REGISTER = Pattern.compile("(U?[RP])(\\d{1,3}|Z|T)");
  private static final int MAX_OPERANDS = 16;
  private static final int ZERO_REGISTER = 255;

  final long pc;
  final SourceLine source;
  final Opcode opcode;

  /** The numbers of the ordinary registers that it writes and reads. */
  final int[] destinations;

  final int[] sources;
  final boolean hasAddresses;

  /** The format records no coordinates for a texture or surface. */
  final boolean texture;

  /** The line's text from the count of destinations to the width, by which it is known again. */
  final byte[] text;

  /** Empty for an instruction that makes no request that can be replayed. */
  final List<Site> sites;

  /** For {@code DEPBAR}, the groups of asynchronous copies that may stay in flight. */
  int immediate;

  final Set<Traced> successors = new LinkedHashSet<>();
  @Nullable Traced lastSuccessor;
  int predecessors;
  boolean startsWarp;
  boolean endsWarp;

  /** The stretch that it is the first of, or -1. */
  int stretch = -1;

  Traced(WordReader in, long pc, int line) {
    this.pc = pc;
    source = line == 0 ? SourceLine.UNKNOWN : new SourceLine(SOURCE_FILE, line);
    int start = in.position();
    destinations = registers(in, "a count of destination registers");
    opcode = Opcode.of(in.word("an opcode"));
    Optional<MemoryOperation> memory = opcode.memory();
    texture = memory.isPresent() && memory.get().space() == Space.TEXTURE;
    if (opcode.features().contains(Feature.TMA)) {
      throw in.error(opcode + " is a bulk (TMA) copy, which warpsweep does not model");
    }
    sources = registers(in, "a count of source registers");
    if (opcode.features().contains(Feature.WARPGROUP_TENSOR)) {
      throw in.error(opcode + " is a wgmma instruction, which warpsweep does not model");
    }
    hasAddresses = in.count("an access width", 1 << 10) != 0;
    text = in.since(start);

    if (hasAddresses && memory.isEmpty() && !CONTROLS.contains(opcode.mnemonic())) {
      throw in.error(opcode + " touches memory in a way that warpsweep does not know");
    }
    sites = hasAddresses && memory.isPresent() ? sites(memory.get()) : List.of();
  }

  /** Whether lanes may leave here or join again, so that the next instruction has another mask. */
  boolean changesLanes() {
    return opcode.branches() || opcode.is(Mnemonic.BREAK) || opcode.is(Mnemonic.BSYNC);
  }

  private List<Site> sites(MemoryOperation memory) {
    Space space = memory.space();
    if (space == null) {
      return Stream.of(Space.GLOBAL, Space.SHARED, Space.LOCAL)
          .map(each -> site(each, memory.access(), memory, Site.Origin.GENERIC))
          .toList();
    } else if (space == Space.TEXTURE) {
      return List.of();
    }
    Site site = site(space, memory.access(), memory, Site.Origin.PLAIN);
    return memory.access() == Access.ASYNC_LOAD
        ? List.of(site, site(Space.SHARED, Access.ASYNC_STORE, memory, Site.Origin.PLAIN))
        : List.of(site);
  }

  private Site site(Space space, Access access, MemoryOperation memory, Site.Origin origin) {
    return new Site(space, access, memory.widthBytes(), opcode.cacheOperator(), origin, source);
  }

  private static int[] registers(WordReader in, String what) {
    IntArrayList numbers = new IntArrayList();
    for (int left = in.count(what, MAX_OPERANDS); left > 0; left--) {
      String word = in.word("a register");
      Matcher register = REGISTER.matcher(word);
      if (!register.matches()) {
        throw in.error("found '" + word + "', expected a register");
      }
      if (register.group(1).equals("R") && Character.isDigit(register.group(2).charAt(0))) {
        int number = Integer.parseInt(register.group(2));
        if (number < ZERO_REGISTER) {
          numbers.add(number);
        }
      }
    }
    return numbers.toArray();
  }
}
