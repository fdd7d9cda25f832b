package dev.warpsweep.isa.cubin;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The records of a {@code .nv.info} section: a form, a code, and a value or a length with data. */
final class Attributes {
  private static final int FORM_WITH_LENGTH = 4;

  private final Map<Integer, List<ByteBuffer>> byCode = new HashMap<>();

  Attributes(byte[] section) {
    ByteBuffer records = ByteBuffer.wrap(section).order(ByteOrder.LITTLE_ENDIAN);
    while (records.hasRemaining()) {
      int form = records.get();
      int code = Byte.toUnsignedInt(records.get());
      int bytes = form == FORM_WITH_LENGTH ? Short.toUnsignedInt(records.getShort()) : Short.BYTES;
      ByteBuffer data = records.slice(records.position(), bytes).order(ByteOrder.LITTLE_ENDIAN);
      byCode.computeIfAbsent(code, unused -> new ArrayList<>()).add(data);
      records.position(records.position() + bytes);
    }
  }

  Stream<ByteBuffer> all(int code) {
    return byCode.getOrDefault(code, List.of()).stream();
  }

  /** The number that a record of the module gives for a function; 0 if there is none. */
  int ofSymbol(int code, int symbol) {
    return all(code)
        .filter(data -> data.getInt(0) == symbol)
        .mapToInt(data -> data.getInt(Integer.BYTES))
        .reduce(0, Math::max);
  }

  /** The product of a record's three extents; 0 if there is none. */
  long volume(int code) {
    return all(code)
        .mapToLong(data -> (long) data.getInt(0) * data.getInt(4) * data.getInt(8))
        .sum();
  }
}
