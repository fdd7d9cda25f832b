package dev.warpsweep.workload.draft;

import dev.warpsweep.BadInputException;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * An entry of the DWARF that {@code nvcc -G} writes into PTX: a function, a parameter or a type.
 * The numbers of tags, attributes and forms are those of the DWARF standard.
 */
final class DebugEntry {
  static final int NAME = 0x03;
  static final int LINKAGE_NAME = 0x2007;
  private static final int TYPE = 0x49;
  private static final Pattern DATA = Pattern.compile("(?m)^\\s*\\.b(\\d+)\\s+(.*)$");

  private record Abbreviation(int tag, boolean hasChildren, List<int[]> attributesAndForms) {}

  private final int tag;
  private final Map<Integer, Object> attributes = new HashMap<>();
  private final List<DebugEntry> children = new ArrayList<>();
  private final Map<Long, DebugEntry> byOffset;

  /** Reads the entry that starts with {@code code}, and all below it. */
  private DebugEntry(
      long offset,
      long code,
      ByteBuffer in,
      Map<Long, Abbreviation> abbreviations,
      Map<Long, DebugEntry> byOffset) {
    Abbreviation abbreviation = Objects.requireNonNull(abbreviations.get(code));
    tag = abbreviation.tag;
    this.byOffset = byOffset;
    byOffset.put(offset, this);
    abbreviation.attributesAndForms.forEach(pair -> attributes.put(pair[0], value(in, pair[1])));
    while (abbreviation.hasChildren && in.hasRemaining()) {
      int start = in.position();
      long next = leb128(in);
      if (next == 0) {
        break;
      }
      children.add(new DebugEntry(start, next, in, abbreviations, byOffset));
    }
  }

  /** All the entries of a PTX file. */
  static Collection<DebugEntry> allIn(String ptx) {
    Map<Long, Abbreviation> abbreviations = new HashMap<>();
    ByteBuffer in = section(ptx, "debug_abbrev");
    for (long code = leb128(in); code != 0; code = leb128(in)) {
      Abbreviation abbreviation =
          new Abbreviation((int) leb128(in), in.get() != 0, new ArrayList<>());
      for (int[] pair = pair(in); pair[0] != 0; pair = pair(in)) {
        abbreviation.attributesAndForms.add(pair);
      }
      abbreviations.put(code, abbreviation);
    }
    int headerBytes = 11;
    in = section(ptx, "debug_info").position(headerBytes);
    return new DebugEntry(headerBytes, leb128(in), in, abbreviations, new TreeMap<>())
        .byOffset.values();
  }

  int tag() {
    return tag;
  }

  List<DebugEntry> children(int ofTag) {
    return children.stream().filter(child -> child.tag == ofTag).toList();
  }

  /** Empty if it has none. */
  String text(int attribute) {
    return attributes.getOrDefault(attribute, "").toString();
  }

  /** 0 if it has none. */
  long number(int attribute) {
    // A member's place is a program of one instruction, which adds its operand.
    return attributes.get(attribute) instanceof ByteBuffer program
        ? leb128(program.duplicate().position(1))
        : (Long) attributes.getOrDefault(attribute, 0L);
  }

  Optional<DebugEntry> type() {
    return Optional.ofNullable(byOffset.get(number(TYPE)));
  }

  private static Object value(ByteBuffer in, int form) {
    return switch (form) {
      case 0x0b, 0x0c -> (long) Byte.toUnsignedInt(in.get());
      case 0x05 -> (long) in.getChar();
      case 0x06, 0x0e, 0x10, 0x13 -> Integer.toUnsignedLong(in.getInt());
      case 0x01, 0x07 -> in.getLong();
      case 0x0d, 0x0f -> leb128(in);
      case 0x0a -> block(in, Byte.toUnsignedInt(in.get()));
      case 0x03 -> block(in, in.getChar());
      case 0x08 -> {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (byte next = in.get(); next != 0; next = in.get()) {
          text.write(next);
        }
        yield text.toString(StandardCharsets.UTF_8);
      }
      default ->
          throw new BadInputException("nvcc's debug information has the unknown form " + form);
    };
  }

  private static ByteBuffer block(ByteBuffer in, int bytes) {
    ByteBuffer block = in.slice(in.position(), bytes);
    in.position(in.position() + bytes);
    return block;
  }

  private static int[] pair(ByteBuffer in) {
    return new int[] {(int) leb128(in), (int) leb128(in)};
  }

  private static long leb128(ByteBuffer in) {
    byte next = in.get();
    return next >= 0 ? next : (next & 0x7f) | (leb128(in) << 7);
  }

  /** A label's address is of no use here, and reads as 0. */
  private static ByteBuffer section(String ptx, String name) {
    int start = ptx.indexOf(".section\t." + name);
    if (start < 0) {
      throw new BadInputException("nvcc -G wrote no " + name);
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (MatchResult line :
        DATA.matcher(ptx).region(start, ptx.indexOf('}', start)).results().toList()) {
      for (String item : line.group(2).strip().split("\\s*,\\s*", -1)) {
        long value = item.matches("-?\\d+") ? new BigInteger(item).longValue() : 0;
        for (int bit = 0; bit < Integer.parseInt(line.group(1)); bit += Byte.SIZE) {
          out.write((int) (value >> bit));
        }
      }
    }
    return ByteBuffer.wrap(out.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
  }
}
