package dev.warpsweep.isa.ptx;

import dev.warpsweep.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** PTX text as a stream of tokens. It also rebuilds what was read, one statement to a line. */
final class Tokens {
  enum Kind {
    NAME,
    /** A directive or modifier, with its dot. */
    DOTTED,
    NUMBER,
    STRING,
    MARK,
    END
  }

  private static final Set<String> PAIRS = Set.of("<<", ">>", "<=", ">=", "==", "!=", "&&", "||");

  private final String source;
  private final String fileName;
  private final List<String> lines = new ArrayList<>();
  private final StringBuilder statement = new StringBuilder();
  private int position;
  private int line = 1;
  private int lineOfTaken = 1;
  private Kind kind = Kind.END;
  private String text = "";
  private boolean spaced;

  Tokens(String source, String fileName) {
    this.source = source.replace("\r\n", "\n").replace('\r', '\n');
    this.fileName = fileName;
    position = source.startsWith("\uFEFF") ? 1 : 0;
    scan();
  }

  Kind kind() {
    return kind;
  }

  String peek() {
    return text;
  }

  boolean at(String expected) {
    return text.equals(expected);
  }

  /** The line of the next token in the text as it was given. */
  int line() {
    return line;
  }

  /** Whether the next token is on the line of the last: some directives end with their line. */
  boolean onSameLine() {
    return kind != Kind.END && line == lineOfTaken;
  }

  String take() {
    if (kind == Kind.END) {
      throw unexpected("more text");
    }
    String taken = text;
    if (spaced && !statement.isEmpty()) {
      statement.append(' ');
    }
    statement.append(taken);
    lineOfTaken = line;
    scan();
    return taken;
  }

  String take(Kind expected, String description) {
    if (kind != expected) {
      throw unexpected(description);
    }
    return take();
  }

  boolean accept(String expected) {
    boolean found = at(expected);
    if (found) {
      take();
    }
    return found;
  }

  void expect(String expected) {
    if (!accept(expected)) {
      throw unexpected("'" + expected + "'");
    }
  }

  /** Makes a line of the tokens taken since the last, and returns its number. */
  int endLine() {
    if (!statement.isEmpty()) {
      lines.add(statement.toString());
      statement.setLength(0);
    }
    return lines.size();
  }

  /** Adds a line that the source does not have, and returns its number. */
  int addLine(String added) {
    lines.add(added);
    return lines.size();
  }

  List<String> lines() {
    return lines;
  }

  BadInputException unexpected(String expected) {
    String shown = text.length() > 60 ? text.substring(0, 60) + "..." : text;
    String found = kind == Kind.END ? "the end of the file" : "'" + shown + "'";
    return error(line, "found " + found + ", expected " + expected);
  }

  BadInputException error(int atLine, String message) {
    return new BadInputException(fileName + ":" + atLine + ": " + message);
  }

  private void scan() {
    int before = position;
    skipSpace();
    spaced = position > before;
    int start = position;
    char first = charAt(position);
    // The driver reads PTX as a C string, and some tools save it with the closing zero.
    if (first == 0) {
      kind = Kind.END;
    } else if (first == '"') {
      kind = Kind.STRING;
      scanString();
    } else if (first >= '0' && first <= '9') {
      kind = Kind.NUMBER;
      scanNumber();
    } else if (first == '.' && inName(charAt(position + 1))) {
      kind = Kind.DOTTED;
      scanName();
      while (source.startsWith("::", position)) {
        position++;
        scanName();
      }
    } else if (inName(first) || (first == '%' && inName(charAt(position + 1)))) {
      kind = Kind.NAME;
      scanName();
    } else if ("{}[]()<>,;:@!|&^~+-*/%=?".indexOf(first) >= 0) {
      kind = Kind.MARK;
      position += PAIRS.contains("" + first + charAt(position + 1)) ? 2 : 1;
    } else {
      String code = String.format(Locale.ROOT, "U+%04X", (int) first);
      String shown = Character.isISOControl(first) ? code : "'" + first + "' (" + code + ")";
      throw error(line, "found the character " + shown + ", expected PTX text");
    }
    text = source.substring(start, position);
  }

  private void scanName() {
    do {
      position++;
    } while (inName(charAt(position)));
  }

  private void scanNumber() {
    boolean decimal = "xXfFdDbB".indexOf(charAt(position + 1)) < 0;
    char last;
    char next = charAt(position);
    do {
      last = next;
      next = charAt(++position);
    } while (inName(next)
        || next == '.'
        || (decimal && (last == 'e' || last == 'E') && (next == '+' || next == '-')));
  }

  private void scanString() {
    for (position++; charAt(position) != '"'; position++) {
      if (charAt(position) == '\\') {
        position++;
      }
      if (charAt(position) == '\n' || charAt(position) == 0) {
        throw error(line, "found a string that does not end, expected '\"'");
      }
    }
    position++;
  }

  private void skipSpace() {
    while (true) {
      char next = charAt(position);
      int end = position + 1;
      if (source.startsWith("//", position)) {
        end = source.indexOf('\n', position);
        end = end < 0 ? source.length() : end;
      } else if (source.startsWith("/*", position)) {
        end = source.indexOf("*/", position + 2) + 2;
        if (end == 1) {
          throw error(line, "found a comment that does not end, expected '*/'");
        }
      } else if (!Character.isWhitespace(next)) {
        return;
      }
      for (; position < end; position++) {
        line += source.charAt(position) == '\n' ? 1 : 0;
      }
    }
  }

  private char charAt(int index) {
    return index < source.length() ? source.charAt(index) : 0;
  }

  private static boolean inName(char c) {
    return (c < 128 && Character.isLetterOrDigit(c)) || c == '_' || c == '$';
  }
}
