package dev.warpsweep.capture.execute.decode;

import static dev.warpsweep.capture.execute.decode.Expansion.negated;
import static dev.warpsweep.capture.execute.decode.Expansion.require;

import dev.warpsweep.capture.execute.operation.LaneFormula;
import dev.warpsweep.capture.execute.state.WarpState;
import dev.warpsweep.isa.sass.SassOperand;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Instructions on bits, bytes and predicates. */
final class BitDecoder {
  private static final int PREDICATES = 7;

  private final Expansion out;

  BitDecoder(Expansion out) {
    this.out = out;
  }

  /** Some bits of a number, extended with zeros or with the highest of them. */
  static long field(long number, int lowest, int bits, boolean signed) {
    long atTop = number << (Long.SIZE - bits - lowest);
    return signed ? atTop >> (Long.SIZE - bits) : atTop >>> (Long.SIZE - bits);
  }

  /** LOP3. Its predicate says whether the result is not 0. */
  void logic() {
    out.take("LUT");
    Combination combination =
        out.takeOneOf("PAND", "POR").equals("PAND") ? Combination.AND : Combination.OR;
    List<SassOperand> predicates = out.predicates();
    SassOperand destination = out.next();
    int result =
        out.logic(out.nextInteger(), out.nextInteger(), out.nextInteger(), out.nextImmediate());
    int other = out.hasNext() ? out.nextLiteral() : WarpState.FALSE;
    for (SassOperand predicate : predicates) {
      out.predicateResult(
          predicate, () -> combination.of(out, negated(out.equal(result, out.zero)), other));
    }
    out.result(destination, result);
  }

  /** PLOP3, whose inputs are predicates or the signs of registers. */
  void predicateLogic() {
    out.take("LUT");
    List<SassOperand> destinations = List.of(out.next(), out.next());
    int[] inputs = new int[3];
    for (int at = 0; at < inputs.length; at++) {
      SassOperand input = out.next();
      inputs[at] =
          input.selector().equals("SIGN")
              ? out.less(out.word(input, 0), out.zero, true)
              : out.literal(input);
    }
    for (SassOperand destination : destinations) {
      int table = out.nextImmediate();
      out.predicateResult(
          destination, () -> out.predicateLogic(inputs[0], inputs[1], inputs[2], table));
    }
  }

  /** P2R puts some predicates into a byte of a word. */
  void packPredicates() {
    int shift = byteShift(out.takeOneOf("B0", "B1", "B2", "B3"));
    SassOperand destination = out.next();
    String file = out.next().name();
    int word = out.nextInteger();
    int mask = out.nextImmediate();
    word = word == out.zero ? word : out.and(word, ~(mask << shift));
    for (int bit = 0; bit < PREDICATES; bit++) {
      if ((mask & (1 << bit)) != 0) {
        word =
            out.add(
                word,
                out.select(
                    out.constant(1 << (bit + shift)), out.zero, out.literal(predicate(file, bit))));
      }
    }
    out.result(destination, word);
  }

  /** R2P, the reverse. */
  void unpackPredicates() {
    String file = out.next().name();
    SassOperand source = out.next();
    int shift = byteShift(source.selector());
    int mask = out.hasNext() ? out.nextImmediate() : -1;
    for (int bit = 0; bit < PREDICATES; bit++) {
      int own = 1 << (bit + shift);
      if ((mask & (1 << bit)) != 0) {
        out.predicateResult(
            predicate(file, bit),
            () -> negated(out.equal(out.and(out.word(source, 0), own), out.zero)));
      }
    }
  }

  /** PRMT picks four of the eight bytes of two words, or the sign of one. */
  void permute() {
    boolean sliding = out.take("F4E");
    SassOperand destination = out.next();
    int low = out.nextInteger();
    int selector = out.nextInteger();
    int high = out.nextInteger();
    OptionalInt fixed = out.valueOf(selector);
    if (!sliding && fixed.isPresent() && (fixed.getAsInt() & 0x8888) == 0) {
      out.result(destination, gatherBytes(low, high, fixed.getAsInt()));
      return;
    } else if (!sliding && fixed.isPresent()) {
      // The bytes that it leaves out must not seem to steer.
      long chosen = 0;
      for (int at = 0; at < Integer.BYTES; at++) {
        chosen |= 0xffL << (((fixed.getAsInt() >> (4 * at)) & 7) * Byte.SIZE);
      }
      low = out.and(low, (int) chosen);
      high = out.and(high, (int) (chosen >> Integer.SIZE));
    }
    LaneFormula.Definition permutation =
        (a, choices, b) -> {
          long bytes = a | (b << Integer.SIZE);
          if (sliding) {
            return bytes >> ((choices & 3) * Byte.SIZE);
          }
          long result = 0;
          for (int at = 0; at < Integer.BYTES; at++) {
            int choice = (int) field(choices, 4 * at, 4, false);
            long chosen = field(bytes, (choice & 7) * Byte.SIZE, Byte.SIZE, true);
            result |= ((choice < 8 ? chosen : chosen >> Byte.SIZE) & 0xff) << (at * Byte.SIZE);
          }
          return result;
        };
    out.result(destination, out.formula(permutation, low, selector, high));
  }

  /** SGXT extends the low bits of a word. */
  void extend() {
    boolean signed = !out.take("U32");
    boolean wraps = out.take("W");
    SassOperand destination = out.next();
    int word = out.nextInteger();
    int bits = out.nextInteger();
    int fixed = out.valueOf(bits).orElse(0);
    if (fixed > 0 && fixed < Integer.SIZE) {
      int unused = Integer.SIZE - fixed;
      out.result(
          destination,
          out.shiftRight(
              out.multiplyAdd(word, out.constant(1 << unused), out.zero),
              out.constant(unused),
              signed));
    } else {
      out.result(
          destination,
          out.formula(
              (a, count, c) ->
                  limited(count, wraps) == 0 ? 0 : field(a, 0, limited(count, wraps), signed),
              word,
              bits));
    }
  }

  /** BMSK makes a run of ones from a position and a width. */
  void mask() {
    boolean wraps = out.take("W");
    formula(
        2, (position, width, c) -> ((1L << limited(width, wraps)) - 1) << limited(position, wraps));
  }

  /** FLO finds the highest bit that differs from the sign; -1 if there is none. */
  void findLeadingOne() {
    boolean signed = !out.take("U32");
    boolean fromTop = out.take("SH");
    SassOperand destination = out.next();
    require(
        out.predicates().stream().allMatch(predicate -> predicate.number() == SassOperand.FIXED));
    LaneFormula.Definition position =
        (a, b, c) -> {
          int zeros = Integer.numberOfLeadingZeros(signed && (int) a < 0 ? ~(int) a : (int) a);
          return fromTop && zeros < Integer.SIZE ? zeros : Integer.SIZE - 1 - zeros;
        };
    out.result(destination, out.formula(position, out.nextInteger()));
  }

  /** IDP sums the products of four pairs of bytes, or of two halves with two bytes. */
  void dotProduct() {
    boolean halves = out.takeOneOf("2A", "4A").equals("2A");
    int firstByte = out.takeOneOf("LO", "HI").equals("HI") ? 2 : 0;
    boolean signedA = out.takeOneOf("S8", "U8", "S16", "U16").startsWith("S");
    boolean signedB = out.takeOneOf("S8", "U8").startsWith("S");
    int bits = halves ? Short.SIZE : Byte.SIZE;
    formula(
        3,
        (a, b, c) -> {
          long sum = c;
          for (int at = 0; at < Integer.SIZE / bits; at++) {
            sum +=
                field(a, at * bits, bits, signedA)
                    * field(b, (firstByte + at) * Byte.SIZE, Byte.SIZE, signedB);
          }
          return sum;
        });
  }

  /** VABSDIFF of words, or VABSDIFF4 of bytes, which sums them only with ACC. */
  void absoluteDifference(int bits) {
    boolean signed = !out.takeOneOf("U32", "U8").startsWith("U");
    boolean sums = bits == Integer.SIZE || out.take("ACC");
    formula(
        3,
        (a, b, c) -> {
          long result = sums ? c : 0;
          for (int at = 0; at < Integer.SIZE; at += bits) {
            result +=
                Math.abs(field(a, at, bits, signed) - field(b, at, bits, signed))
                    << (sums ? 0 : at);
          }
          return result;
        });
  }

  /** A function of the next operands, with its result in the first. */
  void formula(int operands, LaneFormula.Definition definition) {
    SassOperand destination = out.next();
    out.result(
        destination,
        out.formula(
            definition, IntStream.range(0, operands).map(unused -> out.nextInteger()).toArray()));
  }

  /** Moves runs of bytes by shifts and masks, which keep strides where a formula would not. */
  private int gatherBytes(int low, int high, int choices) {
    int result = out.zero;
    int at = 0;
    while (at < Integer.BYTES) {
      int first = (choices >> (4 * at)) & 7;
      int count = 1;
      while (at + count < Integer.BYTES
          && (first + count) % 4 != 0
          && ((choices >> (4 * (at + count))) & 7) == first + count) {
        count++;
      }
      int source = first < Integer.BYTES ? low : high;
      if (source != out.zero) {
        int run =
            out.and(
                out.shiftRight(source, out.constant(first % 4 * Byte.SIZE), false),
                (int) ((1L << (count * Byte.SIZE)) - 1));
        result = out.multiplyAdd(run, out.constant(1 << (at * Byte.SIZE)), result);
      }
      at += count;
    }
    return result;
  }

  private static int limited(long bits, boolean wraps) {
    return (int) (wraps ? bits % Integer.SIZE : Math.min(bits, Integer.SIZE));
  }

  private static int byteShift(String selector) {
    require(selector.matches("(B[0-3])?"));
    return selector.isEmpty() ? 0 : (selector.charAt(1) - '0') * Byte.SIZE;
  }

  /** {@code file} is PR or UPR. */
  private static SassOperand predicate(String file, int number) {
    require(file.endsWith("PR"));
    return SassOperand.parse(file.substring(0, file.length() - 1) + number);
  }
}
