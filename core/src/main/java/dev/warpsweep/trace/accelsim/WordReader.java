package dev.warpsweep.trace.accelsim;

import dev.warpsweep.BadInputException;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZIOException;
import org.tukaani.xz.XZInputStream;

/** A text file, plain or xz, read a line at a time and a word at a time without making strings. */
final class WordReader implements Closeable {
  static final int MAX_LINE_BYTES = 1 << 16;
  private static final int XZ_MEMORY_KIB = 1 << 18;
  private static final int SHOWN_BYTES = 40;

  private final Path file;
  private final InputStream raw;
  private @Nullable InputStream in;
  private final byte[] buffer = new byte[2 * MAX_LINE_BYTES];
  private int filled;
  private int nextLine;
  private int end;
  private int at;
  private long lineNumber;
  private boolean drained;

  WordReader(Path file) throws IOException {
    this.file = file;
    raw = Files.newInputStream(file);
  }

  /** Moves to the next line that is not blank; false at the end of the file. */
  boolean nextLine() throws IOException {
    do {
      lineNumber++;
      at = nextLine;
      end = at;
      while (end == filled ? refill() : buffer[end] != '\n') {
        end += buffer[end] == '\n' ? 0 : 1;
      }
      nextLine = Math.min(end + 1, filled);
      if (at == filled) {
        return false;
      }
      if (lineNumber == 1 && rest().startsWith("\uFEFF")) {
        at += 3;
      }
    } while (!hasWord());
    return true;
  }

  private boolean refill() throws IOException {
    if (end - at > MAX_LINE_BYTES) {
      throw error(
          "found a line of more than " + MAX_LINE_BYTES + " bytes, expected a trace's text");
    }
    System.arraycopy(buffer, at, buffer, 0, filled - at);
    filled -= at;
    end -= at;
    at = 0;
    try {
      if (in == null) {
        boolean xz = file.toString().endsWith(".xz");
        in = xz ? new XZInputStream(new BufferedInputStream(raw), XZ_MEMORY_KIB) : raw;
      }
      int count = drained ? -1 : in.read(buffer, filled, buffer.length - filled);
      drained = count < 0;
      filled += Math.max(0, count);
      return !drained;
    } catch (XZIOException | EOFException e) {
      throw error("the xz data is damaged or cut short");
    }
  }

  boolean hasWord() {
    while (at < end && isSpace(buffer[at])) {
      at++;
    }
    return at < end;
  }

  boolean startsWith(String prefix) {
    for (int index = 0; index < prefix.length(); index++) {
      if (at + index >= end || buffer[at + index] != prefix.charAt(index)) {
        return false;
      }
    }
    return true;
  }

  /** What is left of the line. */
  String rest() {
    return new String(buffer, at, end - at, StandardCharsets.UTF_8).strip();
  }

  String word(String expected) {
    if (!hasWord()) {
      throw unexpected(expected);
    }
    int start = at;
    while (at < end && !isSpace(buffer[at])) {
      at++;
    }
    return new String(buffer, start, at - start, StandardCharsets.UTF_8);
  }

  /** Up to 16 digits, with or without {@code 0x}. */
  long hex(String expected) {
    hasWord();
    return digits(at + (startsWith("0x") ? 2 : 0), 16, 16, expected);
  }

  long decimal(String expected) {
    hasWord();
    return startsWith("-") ? -digits(at + 1, 10, 19, expected) : digits(at, 10, 19, expected);
  }

  int count(String expected, int most) {
    int start = at;
    long count = decimal(expected);
    if (count < 0 || count > most) {
      at = start;
      throw unexpected(expected + " of at most " + most);
    }
    return (int) count;
  }

  int position() {
    return at;
  }

  byte[] since(int position) {
    return Arrays.copyOfRange(buffer, position, at);
  }

  /** Passes over {@code words} if the line goes on with just those. */
  boolean skip(byte[] words) {
    int after = at + words.length;
    boolean same =
        after <= end
            && Arrays.equals(buffer, at, after, words, 0, words.length)
            && (after == end || isSpace(buffer[after]));
    at = same ? after : at;
    return same;
  }

  BadInputException unexpected(String expected) {
    String rest = rest().replaceAll("\\p{Cntrl}", "?");
    String found = rest.length() > SHOWN_BYTES ? rest.substring(0, SHOWN_BYTES) + "..." : rest;
    String nothing = at == filled && drained ? "the end of the file" : "the end of the line";
    return error(
        "found " + (found.isEmpty() ? nothing : "'" + found + "'") + ", expected " + expected);
  }

  BadInputException error(String message) {
    return new BadInputException(file + ":" + lineNumber + ": " + message);
  }

  @Override
  public void close() throws IOException {
    raw.close();
  }

  private long digits(int start, int radix, int most, String expected) {
    long value = 0;
    int next = start;
    for (; next < end && !isSpace(buffer[next]); next++) {
      int digit = Character.digit(buffer[next], radix);
      if (digit < 0 || next - start == most) {
        throw unexpected(expected);
      }
      value = value * radix + digit;
    }
    if (next == start) {
      throw unexpected(expected);
    }
    at = next;
    return value;
  }

  private static boolean isSpace(byte character) {
    return character == ' ' || character == '\r' || character == '\t';
  }
}
