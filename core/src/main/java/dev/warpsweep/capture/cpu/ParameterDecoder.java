package dev.warpsweep.capture.cpu;

import dev.warpsweep.isa.ptx.Operand;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxType;
import dev.warpsweep.isa.ptx.PtxVariable;
import dev.warpsweep.trace.Space;
import java.util.List;

/**
 * Decodes the loads and stores of parameters that are no memory sites. An entry's are fixed values,
 * and a call's live in registers.
 */
final class ParameterDecoder {
  private static final int[] NONE = {};

  private final Emitter out;

  ParameterDecoder(Emitter out) {
    this.out = out;
  }

  /** Copies to the stack each parameter of a device function whose address is taken. */
  void spillAddressed() {
    for (PtxVariable parameter : out.function.parameterVariables()) {
      if (!out.function.isEntry() && out.kernel.layout().places(parameter)) {
        int[] words = out.words(parameter);
        Place place =
            Place.of(out.frameStart, out.kernel.layout().offsetOf(parameter), Space.LOCAL);
        Width word = new Width(Integer.highestOneBit(2 * out.registers.bits(words[0]) - 1), true);
        out.add(
            NONE,
            Emitter.concat(words, out.frameStart),
            new Step.Touch(Space.LOCAL, out.frameStart, false, true, words),
            () -> new Transfer(place, word).store(words));
      }
    }
  }

  void decode(PtxInstruction at) {
    boolean loads = !at.is("st");
    Operand.Address address = at.address(loads ? 1 : 0);
    List<Operand> values = at.operand(loads ? 0 : 1).elements();
    PtxType type = at.type(0);
    PtxVariable named = address.base() instanceof Operand.Symbol symbol ? symbol.variable() : null;
    boolean ofEntry =
        out.function.isEntry()
            && (named == null || out.function.parameterVariables().contains(named));
    if (type == PtxType.B128 || type.bits() < Byte.SIZE || (!loads && (ofEntry || named == null))) {
      throw Decoder.unknown(at);
    }
    int base = ofEntry || named == null ? out.in(at, address.base(), PtxType.U64) : Registers.NONE;
    for (int i = 0; i < values.size(); i++) {
      long offset = address.offset() + (long) i * type.bytes();
      if (ofEntry) {
        loadArgument(at, out.out(at, values.get(i)), base, offset);
      } else if (named == null) {
        loadFromStack(out.out(at, values.get(i)), Place.of(base, offset, Space.LOCAL), type);
      } else if (offset < 0 || offset + type.bytes() > named.bytes()) {
        throw at.error("reaches outside the parameter " + named.name());
      } else if (loads) {
        loadWord(out.out(at, values.get(i)), out.words(named), (int) offset, type);
      } else {
        storeWord(out.in(at, values.get(i), type), out.words(named), (int) offset, type);
      }
    }
  }

  private void loadArgument(PtxInstruction at, int result, int base, long offset) {
    PtxType type = at.type(0);
    if (!(out.registers.fixed(base) instanceof Registers.Literal start)
        || start.value() + offset < 0
        || start.value() + offset + type.bytes() > out.kernel.layout().constantBytes()) {
      throw at.error("reaches outside the kernel's parameters");
    }
    out.assign(
        result,
        Formula.MOVE,
        out.registers.of(new Registers.Parameter(start.value() + offset, Width.of(type))));
  }

  private void loadFromStack(int result, Place place, PtxType type) {
    int[] results = {result};
    out.add(
        results,
        new int[] {place.register()},
        new Step.Touch(Space.LOCAL, place.register(), true, false, NONE),
        () -> new Transfer(place, Width.of(type)).load(results, null));
  }

  private void loadWord(int result, int[] words, int offset, PtxType type) {
    int word = words[offset / Long.BYTES];
    int shift = offset % Long.BYTES * Byte.SIZE;
    int part =
        shift == 0
            ? word
            : out.calculate(BitFormulas.SHIFT_RIGHT, Long.SIZE, word, out.literal(shift));
    boolean widens = out.registers.bits(result) > type.bits();
    out.assign(result, widens ? Conversions.extension(Width.of(type)) : Formula.MOVE, part);
  }

  private void storeWord(int value, int[] words, int offset, PtxType type) {
    int word = words[offset / Long.BYTES];
    if (type.bits() == out.registers.bits(word)) {
      out.assign(word, Formula.MOVE, value);
    } else {
      int field = type.bits() << Byte.SIZE | offset % Long.BYTES * Byte.SIZE;
      out.assign(word, BitFormulas.INSERT, value, word, out.literal(field));
    }
  }
}
