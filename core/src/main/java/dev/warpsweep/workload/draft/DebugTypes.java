package dev.warpsweep.workload.draft;

import dev.warpsweep.BadInputException;
import dev.warpsweep.workload.ElementType;
import dev.warpsweep.workload.draft.KernelParameter.Kind;
import dev.warpsweep.workload.draft.KernelParameter.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Takes a kernel's parameters from the compiler's debug information. */
final class DebugTypes {
  // DWARF's tags.
  private static final int ARRAY = 0x01;
  private static final int ENUMERATION = 0x04;
  private static final int PARAMETER = 0x05;
  private static final int MEMBER = 0x0d;
  private static final int POINTER = 0x0f;
  private static final int REFERENCE = 0x10;
  private static final int SUBRANGE = 0x21;
  private static final int FUNCTION = 0x2e;

  // DWARF's attributes.
  private static final int BYTE_SIZE = 0x0b;
  private static final int BIT_SIZE = 0x0d;
  private static final int COUNT = 0x37;
  private static final int MEMBER_OFFSET = 0x38;

  /** No more of an array of structs can be passed by value. */
  private static final int MAX_ITEMS = 32764;

  private final List<Member> members = new ArrayList<>();

  /** Set for what a pointer leads to, where a struct may point to its own kind. */
  private final boolean isItem;

  private DebugTypes(boolean isItem) {
    this.isItem = isItem;
  }

  static List<KernelParameter> of(String debugPtx, String entryName) {
    DebugEntry kernel =
        DebugEntry.allIn(debugPtx).stream()
            .filter(
                entry ->
                    entry.tag() == FUNCTION
                        && entry.text(DebugEntry.LINKAGE_NAME).equals(entryName))
            .findFirst()
            .orElseThrow(() -> new BadInputException("nvcc -G does not describe " + entryName));
    List<KernelParameter> parameters = new ArrayList<>();
    for (DebugEntry parameter : kernel.children(PARAMETER)) {
      String given = parameter.text(DebugEntry.NAME);
      String name = given.isEmpty() ? "arg" + parameters.size() : given;
      DebugTypes flat = new DebugTypes(false);
      flat.add(name, 0, parameter);
      parameters.add(new KernelParameter(name, bytesOf(parameter), flat.members));
    }
    return parameters;
  }

  /** Adds the members of something at {@code offset} that has the type of {@code typed}. */
  private void add(String name, long offset, DebugEntry typed) {
    typed.type().ifPresent(type -> addType(name, offset, type));
  }

  private void addType(String name, long offset, DebugEntry type) {
    String typeName = type.text(DebugEntry.NAME);
    Optional<ElementType> number = ElementType.ofCuda(typeName);
    if (number.isPresent()) {
      members.add(new Member(name, offset, Kind.NUMBERS, number.get(), 1));
    } else if (typeName.matches("cuda(Texture|Surface)Object_t")) {
      Kind kind = typeName.contains("Texture") ? Kind.TEXTURE : Kind.SURFACE;
      members.add(new Member(name, offset, kind, ElementType.FLOAT32, 1));
    } else if (type.tag() == ENUMERATION) {
      members.add(
          new Member(
              name, offset, Kind.ENUM, ElementType.named("int" + Byte.SIZE * bytesOf(type)), 1));
    } else if (isPointer(type)) {
      members.add(
          isItem
              ? new Member(name, offset, Kind.POINTERS, ElementType.UINT64, 1)
              : buffer(name, offset, type));
    } else if (type.tag() == ARRAY) {
      addArray(name, offset, type);
    } else {
      for (DebugEntry member : type.children(MEMBER)) {
        long at = offset + member.number(MEMBER_OFFSET);
        // Of a union, this takes the first member. A base class is a member named __b_….
        if (member.number(BIT_SIZE) == 0
            && (members.isEmpty() || members.get(members.size() - 1).end() <= at)) {
          String own = member.text(DebugEntry.NAME);
          add(own.isEmpty() || own.startsWith("__b_") ? name : name + "_" + own, at, member);
        }
      }
      add(name, offset, type); // An alias or a qualifier leads on to its type.
    }
  }

  private void addArray(String name, long offset, DebugEntry array) {
    KernelParameter item = itemOf(array);
    Optional<Member> numbers = asNumbers(item);
    if (numbers.isPresent()) {
      members.add(
          new Member(
              name,
              offset,
              Kind.NUMBERS,
              numbers.get().element(),
              lengthOf(array) * numbers.get().count()));
    } else if (!isItem) {
      for (long index = 0; index < Math.min(MAX_ITEMS, lengthOf(array)); index++) {
        add(name + index, offset + index * item.bytes(), array);
      }
    }
  }

  private static Member buffer(String name, long offset, DebugEntry pointer) {
    KernelParameter item = itemOf(pointer);
    if (item.isPlain() && item.members().get(0).kind() == Kind.POINTERS) {
      return new Member(name, offset, Kind.POINTERS, ElementType.UINT64, 1);
    }
    // Nothing tells the size of what a void* leads to, so it gets room for the widest access.
    Member numbers =
        asNumbers(item)
            .orElse(
                new Member(
                    name,
                    0,
                    Kind.NUMBERS,
                    ElementType.UINT8,
                    item.bytes() == 0 ? 16 : item.bytes()));
    return new Member(name, offset, Kind.BUFFER, numbers.element(), numbers.count());
  }

  private static KernelParameter itemOf(DebugEntry arrayOrPointer) {
    DebugTypes flat = new DebugTypes(true);
    flat.add("", 0, arrayOrPointer);
    return new KernelParameter(
        "", arrayOrPointer.type().map(DebugTypes::bytesOf).orElse(0L), flat.members);
  }

  /** An item as a row of numbers, if it holds only one type of them, as a {@code float4} does. */
  private static Optional<Member> asNumbers(KernelParameter item) {
    return item.members().stream()
        .findFirst()
        .filter(
            first ->
                item.members().stream()
                    .allMatch(
                        each -> each.kind() == Kind.NUMBERS && each.element() == first.element()))
        .map(
            first ->
                new Member(
                    "", 0, Kind.NUMBERS, first.element(), item.bytes() / first.element().bytes()));
  }

  private static long bytesOf(DebugEntry entry) {
    if (isPointer(entry)) {
      return Long.BYTES;
    }
    long own = entry.number(BYTE_SIZE);
    return own > 0 ? own : lengthOf(entry) * entry.type().map(DebugTypes::bytesOf).orElse(0L);
  }

  /** 1 for what is no array. */
  private static long lengthOf(DebugEntry entry) {
    return entry.children(SUBRANGE).stream()
        .mapToLong(range -> range.number(COUNT))
        .reduce(1, (a, b) -> a * b);
  }

  private static boolean isPointer(DebugEntry type) {
    return type.tag() == POINTER || type.tag() == REFERENCE;
  }
}
