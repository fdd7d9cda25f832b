package dev.warpsweep.workload.draft;

import dev.warpsweep.workload.ElementType;
import dev.warpsweep.workload.draft.Declaration.Parameter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a source's aliases, enums and plain structs stand for, as far as its text tells. */
final class SourceTypes {
  private static final int MAX_DEPTH = 8;
  private static final Pattern TYPEDEF = Pattern.compile("\\btypedef\\s([\\w\\s:*]{1,200});");
  private static final Pattern ALIAS =
      Pattern.compile(
          "\\busing\\s+(\\w++)\\s*=([\\w\\s:*]{1,200});|#\\s*define\\s+(\\w++)[ \\t]+([A-Za-z_][\\w \\t:*]{0,200})(?=\\R)");
  private static final Pattern BRACED =
      Pattern.compile(
          "(typedef\\s+)?\\b(enum(?:\\s+class|\\s+struct)?|struct|class)\\b\\s*+(?:(?:alignas|__align__)\\s*\\(\\s*(\\d{1,3})\\s*\\))?\\s*+(\\w*+)\\s*+(?::([\\w\\s:]{1,200}))?\\{");
  private static final Pattern NAME_AFTER = Pattern.compile("\\s*(\\w+)");
  private static final Pattern VECTOR =
      Pattern.compile("(u?)(char|short|int|longlong|long|float|double|half|__half)([1-4])");
  private static final Pattern LENGTH = Pattern.compile("([^\\[]*)\\[\\s*(\\w+)\\s*]\\s*(=.*)?");

  sealed interface CType {
    long bytes();

    int alignment();
  }

  /** A scalar, a vector such as {@code float4}, or an array of either. */
  record Numbers(ElementType element, int count, int alignment, boolean isEnum) implements CType {
    @Override
    public long bytes() {
      return (long) element.bytes() * count;
    }
  }

  /** What is passed as 64 bits, whatever it stands for. */
  sealed interface Handle extends CType {
    @Override
    default long bytes() {
      return Long.BYTES;
    }

    @Override
    default int alignment() {
      return Long.BYTES;
    }
  }

  record Pointer(CType target, boolean constant) implements Handle {}

  /** {@code align} is that of an {@code alignas}, or 1. */
  record Struct(List<Field> fields, int align) implements CType {
    @Override
    public long bytes() {
      long size = 0;
      for (Field field : fields) {
        size = roundUp(size, field.type.alignment()) + field.type.bytes();
      }
      return roundUp(Math.max(1, size), alignment());
    }

    @Override
    public int alignment() {
      return fields.stream().mapToInt(field -> field.type.alignment()).reduce(align, Math::max);
    }

    private static long roundUp(long bytes, int alignment) {
      return (bytes + alignment - 1) / alignment * alignment;
    }
  }

  record Field(String name, CType type) {}

  /** A template's parameter, a handle, or a type that the text does not explain. */
  record Named(String name) implements Handle {
    boolean isImage() {
      return name.matches("cuda(Texture|Surface)Object_t");
    }
  }

  private record Braced(boolean isEnum, int align, String base, String body) {}

  private final Map<String, Parameter> aliases = new HashMap<>();
  private final Map<String, Braced> braced = new HashMap<>();
  private final Map<String, CType> resolved = new HashMap<>();
  private final Map<String, String> constants;

  /**
   * @param constants whole numbers by name, which may be the lengths of arrays
   * @param open the names that a template leaves open, whatever else the source calls so
   */
  SourceTypes(String code, Map<String, String> constants, Iterable<String> open) {
    this.constants = constants;
    open.forEach(name -> resolved.put(name, new Named(name)));
    TYPEDEF.matcher(code).results().forEach(found -> alias(found.group(1)));
    for (MatchResult found : ALIAS.matcher(code).results().toList()) {
      int name = found.group(1) != null ? 1 : 3;
      alias(found.group(name + 1) + " " + found.group(name));
    }
    for (MatchResult found : BRACED.matcher(code).results().toList()) {
      int end = SourceText.endOfBraces(code, found.end());
      Braced type =
          new Braced(
              found.group(2).startsWith("enum"),
              Math.max(1, Integer.parseInt(Objects.requireNonNullElse(found.group(3), "1"))),
              Objects.requireNonNullElse(found.group(5), "").strip(),
              code.substring(found.end(), Math.max(found.end(), end - 1)));
      braced.putIfAbsent(found.group(4), type);
      Matcher after = NAME_AFTER.matcher(code).region(end, code.length());
      if (found.group(1) != null && after.lookingAt()) {
        braced.putIfAbsent(after.group(1), type);
      }
    }
  }

  private void alias(String declaration) {
    Declaration.parameters(declaration).forEach(alias -> aliases.putIfAbsent(alias.name(), alias));
  }

  CType of(Parameter parameter) {
    return of(parameter, 0);
  }

  private CType of(Parameter parameter, int depth) {
    String name = parameter.type();
    CType type = resolved.get(name);
    if (type == null) {
      // A struct may point to its own kind.
      resolved.put(name, new Named(name));
      type = depth > MAX_DEPTH ? new Named(name) : named(name, depth + 1);
      resolved.put(name, type);
    }
    return parameter.pointer() ? new Pointer(type, parameter.constant()) : type;
  }

  private CType named(String name, int depth) {
    Matcher vector = VECTOR.matcher(name.equals("dim3") ? "uint3" : name);
    int lanes = vector.matches() ? Integer.parseInt(vector.group(3)) : 1;
    Optional<ElementType> element =
        ElementType.ofCuda(
            vector.matches()
                ? (vector.group(1).isEmpty() ? "" : "unsigned ")
                    + vector.group(2).replace("longlong", "long")
                : name.replaceFirst("(?<=long|short) int$", ""));
    Braced type = braced.get(name);
    Parameter alias = aliases.get(name);
    if (element.isPresent()) {
      int alignment = Math.min(16, element.get().bytes() * (lanes == 3 ? 1 : lanes));
      return new Numbers(element.get(), lanes, alignment, false);
    } else if (type != null && type.isEnum) {
      ElementType base =
          ElementType.ofCuda(type.base.replace("std::", "")).orElse(ElementType.INT32);
      return new Numbers(base, 1, base.bytes(), true);
    } else if (type != null && type.base.isEmpty()) {
      return struct(type, depth).orElse(new Named(name));
    }
    return alias == null ? new Named(name) : of(alias, depth);
  }

  /** None if a member's size is in doubt. */
  private Optional<CType> struct(Braced type, int depth) {
    if (Pattern.compile("\\b(virtual|union)\\b|#").matcher(type.body).find()) {
      return Optional.empty();
    }
    List<Field> fields = new ArrayList<>();
    for (String member : members(type.body)) {
      String base = "";
      for (String declarator : member.split(",")) {
        Matcher array = LENGTH.matcher(declarator);
        List<Parameter> read =
            Declaration.parameters(base + (array.matches() ? array.group(1) : declarator));
        if (read.isEmpty() || (!array.matches() && declarator.contains("["))) {
          return Optional.empty();
        }
        Parameter field = read.get(0);
        base = (field.constant() ? "const " : "") + field.type() + " ";
        CType each = of(field, depth);
        if (array.matches()) {
          String length = constants.getOrDefault(array.group(2), array.group(2));
          if (!(each instanceof Numbers one) || !length.matches("[1-9]\\d{0,5}")) {
            return Optional.empty();
          }
          each =
              new Numbers(
                  one.element, one.count * Integer.parseInt(length), one.alignment, one.isEnum);
        } else if (each instanceof Named unknown && !unknown.isImage()) {
          return Optional.empty();
        }
        fields.add(new Field(field.name(), each));
      }
    }
    return Optional.of(new Struct(fields, type.align));
  }

  /** The statements that declare data. */
  private static List<String> members(String body) {
    StringBuilder flat = new StringBuilder();
    for (int at = 0; at < body.length(); at++) {
      if (body.charAt(at) == '{') {
        flat.append(';');
        at = SourceText.endOfBraces(body, at + 1) - 1;
      } else {
        flat.append(body.charAt(at));
      }
    }
    return Pattern.compile(";")
        .splitAsStream(flat)
        .map(text -> text.replaceAll("\\b(public|protected|private)\\s*:", "").strip())
        .filter(text -> !text.isEmpty())
        .filter(
            text ->
                !text.matches(
                    "(?s)(static|typedef|using|friend|enum)\\b.*|[^=]*(\\(|\\boperator\\b).*"))
        .toList();
  }
}
