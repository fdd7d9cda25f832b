package dev.warpsweep.isa.sass;

import dev.warpsweep.BadInputException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The output of {@code nvdisasm -gp -c -hex}.
 *
 * @param labels for each label and function name, the index of the operation that follows it
 */
public record Listing(List<Operation> operations, Map<String, Integer> labels) {
  private static final Pattern LINE_NOTE = Pattern.compile("//## File .*?, line (\\d{1,9})\\b.*");
  private static final Pattern OPERATION =
      Pattern.compile("/\\*[0-9a-f]+\\*/\\s++(?:@(\\S++)\\s++)?([A-Z][\\w.]*+)([^;]*+);.*");
  private static final Pattern CONTROL = Pattern.compile("/\\* 0x([0-9a-f]{16}) \\*/");
  private static final Pattern TARGETS = Pattern.compile("BRANCH_TARGETS ([^\"]*)\"");
  private static final Pattern SECTION = Pattern.compile("(?m)^//-+ \\.text\\.(\\S+)");

  public static Listing parse(String text) {
    List<Operation> operations = new ArrayList<>();
    Map<String, Integer> labels = new LinkedHashMap<>();
    List<String> lines = text.lines().map(String::strip).toList();
    int ptxLine = 0;
    for (int at = 0; at < lines.size(); at++) {
      String line = lines.get(at);
      Matcher note = LINE_NOTE.matcher(line);
      if (note.matches()) {
        ptxLine = Integer.parseInt(note.group(1));
      } else if (line.startsWith("/*") && !CONTROL.matcher(line).matches()) {
        operations.add(operation(lines, at, ptxLine));
      } else if (line.endsWith(":")) {
        labels.put(line.substring(0, line.length() - 1), operations.size());
      }
    }
    return new Listing(operations, labels);
  }

  /** Cuts a listing into the text of each section, by the name of its function. */
  public static Map<String, String> split(String text) {
    Map<String, String> sections = new LinkedHashMap<>();
    var starts = SECTION.matcher(text).results().toList();
    for (int index = 0; index < starts.size(); index++) {
      int end = index + 1 < starts.size() ? starts.get(index + 1).start() : text.length();
      sections.put(starts.get(index).group(1), text.substring(starts.get(index).start(), end));
    }
    return sections;
  }

  private static Operation operation(List<String> lines, int at, int ptxLine) {
    Matcher parts = OPERATION.matcher(lines.get(at));
    Matcher control = CONTROL.matcher(at + 1 < lines.size() ? lines.get(at + 1) : "");
    if (!parts.matches() || !control.matches()) {
      throw new BadInputException(
          "disassembly line %d: found '%s', expected an instruction and its two words"
              .formatted(at + 1, lines.get(at)));
    }
    Matcher targets = TARGETS.matcher(parts.group(3));
    return new Operation(
        Objects.requireNonNullElse(parts.group(1), ""),
        parts.group(2),
        parts.group(3).strip(),
        ptxLine,
        Long.parseUnsignedLong(control.group(1), 16),
        targets.find() ? List.of(targets.group(1).split(",")) : List.of());
  }
}
