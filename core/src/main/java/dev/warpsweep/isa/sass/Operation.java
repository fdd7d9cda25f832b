package dev.warpsweep.isa.sass;

import dev.warpsweep.trace.Instruction;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line of a disassembly.
 *
 * @param guard the predicate with its sign, such as {@code !P0}; empty if there is none
 * @param ptxLine the PTX line that the assembler labelled it with, which is only a hint
 * @param control the instruction's second word, whose top bits hold its scheduling
 * @param branchTargets the labels that an indirect branch may reach
 */
public record Operation(
    String guard,
    String opcode,
    String operands,
    int ptxLine,
    long control,
    List<String> branchTargets) {
  private static final Pattern LABEL = Pattern.compile("`\\((.+?)\\)");
  private static final Pattern NUMBER = Pattern.compile("(-?)0x([0-9a-f]{1,15})");
  private static final int NO_SCOREBOARD = 7;

  /** The opcode without its modifiers. */
  public String mnemonic() {
    int dot = opcode.indexOf('.');
    return dot < 0 ? opcode : opcode.substring(0, dot);
  }

  public boolean has(String modifier) {
    return (opcode + ".").contains("." + modifier + ".");
  }

  public boolean predicated() {
    return !guard.isEmpty();
  }

  /** The assembler pads some hazards with accesses that no lane executes. */
  public boolean neverRuns() {
    return guard.equals("!PT");
  }

  /** The label among the operands, or an empty string. */
  public String label() {
    Matcher label = LABEL.matcher(operands);
    return label.find() ? label.group(1) : "";
  }

  /** The text inside the last pair of square brackets, or an empty string. */
  public String address() {
    int open = operands.lastIndexOf('[');
    int close = operands.lastIndexOf(']');
    return open < 0 || close < open ? "" : operands.substring(open + 1, close);
  }

  /** The constant part of {@link #address}. */
  public long addressOffset() {
    List<Long> numbers = numbersIn(address());
    return numbers.isEmpty() ? 0 : numbers.get(0);
  }

  public List<Long> immediates() {
    return numbersIn(operands);
  }

  public int stallCycles() {
    return (int) (control >>> 41) & 15;
  }

  public int writeScoreboard() {
    return scoreboardAt(46);
  }

  public int readScoreboard() {
    return scoreboardAt(49);
  }

  public int waitMask() {
    return (int) (control >>> 52) & 63;
  }

  private int scoreboardAt(int bit) {
    int scoreboard = (int) (control >>> bit) & NO_SCOREBOARD;
    return scoreboard < Instruction.SCOREBOARDS ? scoreboard : Instruction.NONE;
  }

  private static List<Long> numbersIn(String text) {
    return NUMBER
        .matcher(text)
        .results()
        .map(number -> Long.parseLong(number.group(1) + number.group(2), 16))
        .toList();
  }
}
