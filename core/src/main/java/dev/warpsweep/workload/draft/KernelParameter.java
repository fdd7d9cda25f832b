package dev.warpsweep.workload.draft;

import dev.warpsweep.workload.ElementType;
import java.util.List;

/**
 * A kernel's parameter as the compiler laid it out, with nested structs flattened.
 *
 * @param members in order, and none overlapping. The gaps are padding, bit fields and the like
 */
record KernelParameter(String name, long bytes, List<Member> members) {
  enum Kind {
    NUMBERS,
    ENUM,
    BUFFER,
    POINTERS,
    TEXTURE,
    SURFACE
  }

  /**
   * @param count the numbers in it or, for a buffer, in each item that it points to
   */
  record Member(String name, long offset, Kind kind, ElementType element, long count) {
    long end() {
      return offset
          + (kind == Kind.NUMBERS || kind == Kind.ENUM ? count * element.bytes() : Long.BYTES);
    }
  }

  /** Whether it is one number, array or handle, with nothing around it. */
  boolean isPlain() {
    return members.size() == 1 && members.get(0).offset == 0 && members.get(0).end() == bytes;
  }
}
