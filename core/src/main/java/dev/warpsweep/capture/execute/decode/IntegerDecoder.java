package dev.warpsweep.capture.execute.decode;

import static dev.warpsweep.capture.execute.decode.Expansion.negated;
import static dev.warpsweep.capture.execute.decode.Expansion.require;

import com.carrotsearch.hppc.IntArrayList;
import dev.warpsweep.capture.execute.decode.Expansion.Pair;
import dev.warpsweep.capture.execute.operation.BitLogic;
import dev.warpsweep.capture.execute.operation.Comparisons;
import dev.warpsweep.capture.execute.operation.IntegerOps;
import dev.warpsweep.capture.execute.operation.LaneFormula;
import dev.warpsweep.capture.execute.state.WarpState;
import dev.warpsweep.isa.sass.SassOperand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/** Integer sums, products, shifts and comparisons. They become operations that keep strides. */
final class IntegerDecoder {
  private final Expansion out;

  /** One word of a sum. A negative one adds its inverse and, in the lowest word, a 1. */
  private record Term(int word, boolean negative) {}

  IntegerDecoder(Expansion out) {
    this.out = out;
  }

  /** IADD3 and its kin, with two or three terms. */
  void add() {
    boolean extended = out.take("X");
    boolean wide = out.take("64");
    SassOperand destination = out.next();
    List<SassOperand> carriesOut = out.predicates();
    List<SassOperand> terms = new ArrayList<>();
    while (out.nextIs(operand -> !operand.isPredicate())) {
      terms.add(out.next());
    }
    List<Integer> carries = carriesIn(extended);
    List<Term> low = terms.stream().map(term -> term(term, 0)).toList();
    if (wide) {
      List<Term> high = terms.stream().map(term -> term(term, 1)).toList();
      require(terms.stream().filter(SassOperand::negated).count() < 3);
      List<Integer> between =
          List.of(
              carry(low, carries, 1),
              nonZero(low).size() > 2 ? carry(low, carries, 2) : WarpState.FALSE);
      int highWord = sum(high, between);
      setCarries(carriesOut, high, between);
      out.result(destination, sum(low, carries), highWord);
    } else {
      setCarries(carriesOut, low, carries);
      out.result(destination, sum(low, carries));
    }
  }

  void multiplyAdd() {
    // These name what the assembler uses the instruction for.
    out.ignore("MOV|IADD|SHL|LO");
    boolean signed = !out.take("U32");
    boolean extended = out.take("X");
    String size = out.takeOneOf("WIDE", "HI");
    SassOperand destination = out.next();
    List<SassOperand> carriesOut = out.predicates();
    int a = out.nextInteger();
    int b = out.nextInteger();
    SassOperand c = out.hasNext() ? out.next() : SassOperand.parse("RZ");
    List<Integer> carries = carriesIn(extended);
    Term low = term(c, 0);
    boolean plain =
        !extended && !low.negative && carriesOut.stream().allMatch(IntegerDecoder::isUnused);
    if (size.isEmpty() && plain) {
      out.result(destination, out.multiplyAdd(a, b, low.word));
    } else if (size.isEmpty()) {
      List<Term> terms = List.of(new Term(out.multiplyAdd(a, b, out.zero), false), low);
      setCarries(carriesOut, terms, carries);
      out.result(destination, sum(terms, carries));
    } else {
      Term high = term(c, 1);
      int highWord;
      int lowWord;
      if (plain) {
        highWord =
            out.compute(
                result ->
                    new IntegerOps.MultiplyAddHigh(result, a, b, low.word, high.word, signed));
        lowWord = out.multiplyAdd(a, b, low.word);
      } else {
        int product =
            out.compute(
                result -> new IntegerOps.MultiplyAddHigh(result, a, b, out.zero, out.zero, signed));
        List<Term> lows = List.of(new Term(out.multiplyAdd(a, b, out.zero), false), low);
        List<Term> highs = List.of(new Term(product, false), high);
        List<Integer> between = List.of(carry(lows, carries, 1));
        setCarries(carriesOut, highs, between);
        highWord = sum(highs, between);
        lowWord = sum(lows, carries);
      }
      out.result(
          destination, size.equals("HI") ? new int[] {highWord} : new int[] {lowWord, highWord});
    }
  }

  /** LEA adds a shifted number, or with HI the high word of a shifted pair. */
  void shiftAndAdd() {
    boolean high = out.take("HI");
    boolean extended = out.take("X");
    boolean signExtended = out.take("SX32");
    SassOperand destination = out.next();
    List<SassOperand> carriesOut = out.predicates();
    SassOperand a = out.next();
    Term b = term(out.next(), 0);
    int above = high && !signExtended ? out.word(out.next(), 0) : out.zero;
    int distance = out.nextImmediate();
    List<Integer> carries = carriesIn(extended);
    int word = out.word(a, 0);
    if (!high
        && !extended
        && !a.negated()
        && !a.inverted()
        && !b.negative
        && carriesOut.stream().allMatch(IntegerDecoder::isUnused)) {
      out.result(destination, shiftLeft(word, distance, b.word));
      return;
    }
    int shifted =
        high
            ? shiftLeft(
                above,
                distance,
                out.shiftRight(word, out.constant(Integer.SIZE - distance), signExtended))
            : shiftLeft(word, distance, out.zero);
    List<Term> terms = List.of(new Term(a.inverted() ? out.not(shifted) : shifted, a.negated()), b);
    setCarries(carriesOut, terms, carries);
    out.result(destination, sum(terms, carries));
  }

  /** SHF shifts a pair of words, and keeps one word of the outcome. */
  void funnelShift() {
    boolean left = out.takeOneOf("L", "R").equals("L");
    boolean wraps = out.take("W");
    boolean high = out.take("HI");
    String type = out.takeOneOf("U32", "S32", "U64", "S64");
    boolean signed = type.startsWith("S");
    int limit = type.endsWith("64") ? Long.SIZE : Integer.SIZE;
    SassOperand destination = out.next();
    int lowWord = out.nextInteger();
    int distance = out.nextInteger();
    int highWord = out.nextInteger();
    IntUnaryOperator limited =
        by -> wraps ? by & (limit - 1) : (int) Math.min(limit, Integer.toUnsignedLong(by));
    OptionalInt fixed = out.valueOf(distance);
    int result;
    if (fixed.isPresent()) {
      // The result is 32 bits of the pair, from this bit up.
      int by = limited.applyAsInt(fixed.getAsInt());
      int from = (high ? Integer.SIZE : 0) + (left ? -by : by);
      if (from <= 0) {
        result = shiftLeft(lowWord, -from, out.zero);
      } else if (from >= Integer.SIZE) {
        result = out.shiftRight(highWord, out.constant(from - Integer.SIZE), signed);
      } else {
        result =
            shiftLeft(
                highWord, Integer.SIZE - from, out.shiftRight(lowWord, out.constant(from), false));
      }
    } else if (left && !high) {
      result =
          out.multiplyAdd(
              lowWord,
              out.formula(
                  (by, b, c) -> (1L << Math.min(Integer.SIZE, limited.applyAsInt((int) by))),
                  distance),
              out.zero);
    } else if (!left && high) {
      result = out.shiftRight(highWord, wraps ? out.and(distance, limit - 1) : distance, signed);
    } else {
      LaneFormula.Definition shift =
          (pair, by, unused) -> {
            int bits = limited.applyAsInt((int) by);
            if (bits == Long.SIZE) {
              return !left && signed ? pair >> (Long.SIZE - 1) : 0;
            }
            return left ? (pair << bits) >> Integer.SIZE : signed ? pair >> bits : pair >>> bits;
          };
      result =
          out.formula(false, shift, new Pair(lowWord, highWord), new Pair(distance, out.zero))
              .low();
    }
    out.result(destination, result);
  }

  /** ISETP. With EX it compares high words, and its last predicate settles a tie. */
  void compare() {
    String relation = out.takeOneOf("EQ", "NE", "LT", "LE", "GT", "GE");
    String type = out.takeOneOf("U32", "S32", "U64", "S64");
    boolean signed = !type.startsWith("U");
    boolean extended = out.take("EX");
    Combination combination = Combination.take(out);
    SassOperand first = out.next();
    SassOperand second = out.next();
    int holds;
    int other;
    if (type.endsWith("64")) {
      holds = compare(relation, out.nextPair(), out.nextPair(), signed);
      other = out.nextLiteral();
    } else {
      int a = out.nextInteger();
      int b = out.nextInteger();
      other = out.nextLiteral();
      holds =
          extended
              ? compareHigh(relation, a, b, signed, out.nextLiteral())
              : compare(relation, a, b, signed);
    }
    combination.setBoth(out, first, second, holds, other);
  }

  /** IMNMX and its kin: the least of the operands where the predicate holds, else the greatest. */
  void extreme(int operands, boolean addsFirstTwo) {
    String type = out.takeOneOf("U32", "S32", "U64", "S64", "S16x2", "U16x2", "S8x4", "U8x4");
    boolean signed = !type.startsWith("U");
    boolean relu = out.take("RELU");
    require(out.predicates().stream().allMatch(IntegerDecoder::isUnused));
    SassOperand destination = out.next();
    require(out.predicates().stream().allMatch(IntegerDecoder::isUnused));
    if (type.endsWith("64")) {
      Pair a = out.nextPair();
      Pair b = out.nextPair();
      int takesFirst = agree(compare("LT", a, b, signed), out.nextLiteral());
      require(!relu && out.nextLiteral() == WarpState.FALSE);
      out.result(
          destination,
          out.select(a.low(), b.low(), takesFirst),
          out.select(a.high(), b.high(), takesFirst));
      return;
    }
    int[] words = IntStream.range(0, operands).map(unused -> out.nextInteger()).toArray();
    int least = out.nextLiteral();
    int bits = type.endsWith("x2") ? Short.SIZE : type.endsWith("x4") ? Byte.SIZE : Integer.SIZE;
    int result = words[0];
    for (int at = 1; at < operands; at++) {
      result =
          at == 1 && addsFirstTwo
              ? packedSum(result, words[1], bits)
              : extreme(result, words[at], least, bits, signed);
    }
    out.result(destination, relu ? extreme(result, out.zero, WarpState.FALSE, bits, true) : result);
  }

  /** VIADD, which may add halves or bytes apart. */
  void vectorAdd() {
    int bits = out.take("16x2") ? Short.SIZE : out.take("U8x4") ? Byte.SIZE : Integer.SIZE;
    if (bits == Integer.SIZE && !out.opcode.has("ISAT")) {
      out.ignore("32|S32|U32");
      add();
      return;
    }
    boolean saturates = out.take("ISAT") && out.take("S32");
    require(saturates == (bits == Integer.SIZE));
    SassOperand destination = out.next();
    SassOperand a = out.next();
    SassOperand b = out.next();
    int signA = a.negated() ? -1 : 1;
    int signB = b.negated() ? -1 : 1;
    LongBinaryOperator sum =
        (x, y) -> Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, signA * x + signB * y));
    out.result(destination, packed(out.word(a, 0), out.word(b, 0), bits, true, sum));
  }

  void absolute() {
    SassOperand destination = out.next();
    int a = out.nextInteger();
    out.result(
        destination,
        out.select(out.multiplyAdd(a, out.constant(-1), out.zero), a, out.less(a, out.zero, true)));
  }

  void select() {
    boolean wide = out.take("64");
    SassOperand destination = out.next();
    SassOperand a = out.next();
    SassOperand b = out.next();
    int literal = out.nextLiteral();
    if (wide) {
      out.result(
          destination,
          out.select(out.word(a, 0), out.word(b, 0), literal),
          out.select(out.word(a, 1), out.word(b, 1), literal));
    } else {
      out.result(destination, out.select(out.integer(a), out.integer(b), literal));
    }
  }

  /** Applies a function to each field of some bits of two words. */
  int packed(int a, int b, int bits, boolean signed, LongBinaryOperator function) {
    return out.formula(
        (x, y, unused) -> {
          long result = 0;
          for (int at = 0; at < Integer.SIZE; at += bits) {
            long field =
                function.applyAsLong(
                    BitDecoder.field(x, at, bits, signed), BitDecoder.field(y, at, bits, signed));
            result |= BitDecoder.field(field, 0, bits, false) << at;
          }
          return result;
        },
        a,
        b);
  }

  private int packedSum(int a, int b, int bits) {
    return bits == Integer.SIZE ? out.add(a, b) : packed(a, b, bits, false, Long::sum);
  }

  private int extreme(int a, int b, int least, int bits, boolean signed) {
    if (bits == Integer.SIZE) {
      return out.select(a, b, agree(out.less(a, b, signed), least));
    }
    return out.select(
        packed(a, b, bits, signed, Math::min), packed(a, b, bits, signed, Math::max), least);
  }

  private int agree(int a, int b) {
    return b == WarpState.TRUE
        ? a
        : b == WarpState.FALSE
            ? negated(a)
            : out.predicateLogic(a, b, b, ~(BitLogic.A ^ BitLogic.B));
  }

  private int compare(String relation, int a, int b, boolean signed) {
    return switch (relation) {
      case "EQ" -> out.equal(a, b);
      case "NE" -> negated(out.equal(a, b));
      case "LT" -> out.less(a, b, signed);
      case "GE" -> negated(out.less(a, b, signed));
      case "GT" -> out.less(b, a, signed);
      case "LE" -> negated(out.less(b, a, signed));
      default -> throw new Expansion.NotUnderstood();
    };
  }

  private int compare(String relation, Pair a, Pair b, boolean signed) {
    return compareHigh(
        relation, a.high(), b.high(), signed, compare(relation, a.low(), b.low(), false));
  }

  private int compareHigh(String relation, int a, int b, boolean signed, int ofLowWords) {
    int tied = (BitLogic.A & BitLogic.B) | (~BitLogic.A & BitLogic.C);
    return out.predicateLogic(out.equal(a, b), ofLowWords, compare(relation, a, b, signed), tied);
  }

  private int shiftLeft(int word, int distance, int addend) {
    return out.multiplyAdd(word, out.constant(distance < Integer.SIZE ? 1 << distance : 0), addend);
  }

  /** Above the lowest word, a negative number adds only its inverse. */
  private Term term(SassOperand operand, int word) {
    require(operand.selector().isEmpty() && !operand.absolute());
    int value = out.word(operand, word);
    boolean inverted = operand.inverted() || (operand.negated() && word > 0);
    return new Term(inverted ? out.not(value) : value, operand.negated() && word == 0);
  }

  private List<Integer> carriesIn(boolean extended) {
    return extended ? out.predicates().stream().map(out::literal).toList() : List.of();
  }

  private List<Term> nonZero(List<Term> terms) {
    return terms.stream().filter(term -> term.word != out.zero || term.negative).toList();
  }

  private int sum(List<Term> terms, List<Integer> carriesIn) {
    int[] positive =
        nonZero(terms).stream().filter(term -> !term.negative).mapToInt(Term::word).toArray();
    int[] words = new int[3];
    Arrays.setAll(words, at -> at < positive.length ? positive[at] : out.zero);
    List<Integer> carries = carriesIn.stream().filter(carry -> carry != WarpState.FALSE).toList();
    int first = carries.isEmpty() ? WarpState.FALSE : carries.get(0);
    int total =
        positive.length < 2 && carries.isEmpty()
            ? words[0]
            : out.compute(
                result -> new IntegerOps.Add(result, words[0], words[1], words[2], first));
    for (int carry : carries.subList(Math.min(1, carries.size()), carries.size())) {
      total = out.add(total, out.select(out.constant(1), out.zero, carry));
    }
    for (Term term : terms) {
      total = term.negative ? out.multiplyAdd(term.word, out.constant(-1), total) : total;
    }
    return total;
  }

  private void setCarries(
      List<SassOperand> destinations, List<Term> terms, List<Integer> carriesIn) {
    for (int at = 0; at < destinations.size(); at++) {
      int times = at + 1;
      out.predicateResult(destinations.get(at), () -> carry(terms, carriesIn, times));
    }
  }

  /** The literal of the lanes in which a sum carries at least some times. */
  private int carry(List<Term> terms, List<Integer> carriesIn, int times) {
    IntArrayList words = new IntArrayList();
    for (Term term : nonZero(terms)) {
      words.add(
          term.negative ? new int[] {out.not(term.word), out.constant(1)} : new int[] {term.word});
    }
    for (int carry : carriesIn) {
      if (carry != WarpState.FALSE) {
        words.add(out.select(out.constant(1), out.zero, carry));
      }
    }
    return words.size() < 2
        ? WarpState.FALSE
        : out.test(result -> new Comparisons.Carry(result, words.toArray(), times));
  }

  private static boolean isUnused(SassOperand predicate) {
    return predicate.number() == SassOperand.FIXED;
  }
}
