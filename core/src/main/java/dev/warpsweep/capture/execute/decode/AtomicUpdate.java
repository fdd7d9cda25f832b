package dev.warpsweep.capture.execute.decode;

import dev.warpsweep.BadInputException;
import dev.warpsweep.capture.execute.operation.LaneFormula;
import dev.warpsweep.isa.FloatFormat;
import java.util.function.LongBinaryOperator;

/**
 * What an atomic does to each element.
 *
 * @param definition gives the new value from the old one and the operands
 * @param counts whether it steps a counter, as a queue's ticket does
 */
record AtomicUpdate(int elementWords, LaneFormula.Definition definition, boolean counts) {
  static AtomicUpdate take(Expansion out, int widthBytes) {
    out.ignore("RN|64|128|U8|U16|U32|U64");
    // POPC.INC adds 1 for each lane.
    boolean addsOne = out.take("POPC");
    String name =
        out.takeOneOf("ADD", "MIN", "MAX", "INC", "DEC", "AND", "OR", "XOR", "EXCH", "CAS");
    boolean flushes = out.take("FTZ");
    String floatType =
        out.opcode.modifiers().stream()
            .filter(each -> each.matches("B?F\\d+(x\\d)?"))
            .findAny()
            .orElse("");
    if (out.take(floatType)) {
      return ofFloats(name, ConversionDecoder.formatNamed(floatType.split("x")[0]), flushes);
    }
    boolean signed = !out.takeOneOf("S32", "S64").isEmpty();
    int bits = Math.min(Long.SIZE, widthBytes * Byte.SIZE);
    LongBinaryOperator order =
        (a, b) ->
            signed
                ? Long.compare(
                    BitDecoder.field(a, 0, bits, true), BitDecoder.field(b, 0, bits, true))
                : Long.compareUnsigned(a, b);
    Expansion.require(widthBytes <= Long.BYTES || name.equals("EXCH") || name.equals("CAS"));
    LaneFormula.Definition definition =
        switch (addsOne ? "ADD" : name) {
          case "ADD" -> (old, a, b) -> old + a;
          case "MIN" -> (old, a, b) -> order.applyAsLong(a, old) < 0 ? a : old;
          case "MAX" -> (old, a, b) -> order.applyAsLong(a, old) > 0 ? a : old;
          case "INC" -> (old, a, b) -> old >= a ? 0 : old + 1;
          case "DEC" -> (old, a, b) -> old == 0 || old > a ? a : old - 1;
          case "AND" -> (old, a, b) -> old & a;
          case "OR" -> (old, a, b) -> old | a;
          case "XOR" -> (old, a, b) -> old ^ a;
          case "EXCH" -> (old, a, b) -> a;
          case "CAS" ->
              widthBytes > Long.BYTES
                  ? AtomicUpdate::refuseWideCompare
                  : (old, a, b) -> old == BitDecoder.field(a, 0, bits, false) ? b : old;
          default -> throw new Expansion.NotUnderstood();
        };
    return new AtomicUpdate(
        Math.max(1, bits / Integer.SIZE), definition, name.matches("ADD|INC|DEC"));
  }

  private static AtomicUpdate ofFloats(String name, FloatFormat format, boolean flushes) {
    Expansion.require(name.matches("ADD|MIN|MAX"));
    int bits = ConversionDecoder.bitsOf(format);
    LaneFormula.Definition definition =
        (old, operand, unused) -> {
          long result = 0;
          for (int at = 0; at < Math.max(bits, Integer.SIZE); at += bits) {
            double a = format.decode(BitDecoder.field(old, at, bits, false));
            double b = format.decode(BitDecoder.field(operand, at, bits, false));
            long sum =
                format.encode(
                    name.equals("ADD")
                        ? a + b
                        : FloatMath.extreme(a, b, name.equals("MIN"), false));
            result |= BitDecoder.field(flushes ? format.flush(sum) : sum, 0, bits, false) << at;
          }
          return result;
        };
    return new AtomicUpdate(Math.max(1, bits / Integer.SIZE), definition, false);
  }

  private static long refuseWideCompare(long old, long expected, long replacement) {
    throw new BadInputException(
        "the result of a 128-bit compare-and-swap steers, and warpsweep cannot compute it");
  }
}
