package dev.warpsweep.capture.instrument;

import static dev.warpsweep.capture.instrument.Snippets.ON;
import static dev.warpsweep.capture.instrument.Snippets.OTHER_WORD;
import static dev.warpsweep.capture.instrument.Snippets.TEST;
import static dev.warpsweep.capture.instrument.Snippets.VALUE;
import static dev.warpsweep.capture.instrument.Snippets.WIDE;
import static dev.warpsweep.capture.instrument.Snippets.WORD;
import static dev.warpsweep.capture.instrument.Snippets.op;

import dev.warpsweep.isa.ptx.MemorySite;
import dev.warpsweep.isa.ptx.Operand;
import dev.warpsweep.isa.ptx.PtxFunction;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxType;
import dev.warpsweep.isa.ptx.StateSpace;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Space;
import java.util.List;

/** PTX that logs a site, to stand just before its instruction. */
final class SiteSnippets {
  private SiteSnippets() {}

  /** {@code ordinal} is the site's place among those of its instruction. */
  static String of(MemorySite site, int ordinal, PtxFunction function, Snippets snippets) {
    PtxInstruction at = site.instruction();
    Probe probe = new Probe.Access(at, ordinal);
    String on = Snippets.on(at.guard());
    if (site.space() == Space.TEXTURE) {
      List<Operand> coordinates = site.address().coordinates();
      if (!(site.address().base() instanceof Operand.Register)) {
        throw at.error("names a texture reference, expected a texture object");
      }
      return on
          + op("mov.b64", VALUE, site.address().base())
          + snippets.note(new Probe.Value(at, 0))
          + pair(coordinates, 0)
          + snippets.note(new Probe.Value(at, 1))
          + pair(coordinates, 2)
          + snippets.note(probe);
    }
    StringBuilder text = new StringBuilder(on);
    if (site.lanes() != -1) {
      text.append(op("mov.u32", WORD, "%laneid"))
          .append(onlyIf("lt", WORD, Integer.bitCount(site.lanes())));
    }
    Operand size = site.sourceSize();
    Object bytes = site.widthBytes();
    if (size instanceof Operand.Not not) {
      text.append(op("selp.u32", ON, ON, 0, not.predicate()));
    } else if (size instanceof Operand.Register register && register.type() == PtxType.PRED) {
      text.append(op("selp.u32", ON, 0, ON, register));
    } else if (size != null) {
      text.append(op("mov.u32", WORD, size)).append(onlyIf("ne", WORD, 0));
      bytes = size;
    }
    int alignment = site.access() == Access.PREFETCH ? 0 : site.widthBytes();
    return text + genericAddress(site, function) + snippets.access(probe, bytes, alignment);
  }

  /**
   * Turns the parameter-space address in {@link Snippets#VALUE} into one of the host's copy of the
   * parameters, which unlike the real ones lie in a known place.
   */
  static String inParameterCopy(PtxFunction entry) {
    return op("mov.u64", WIDE, entry.parameterVariables().get(0).name())
        + op("sub.u64", VALUE, VALUE, WIDE)
        + op("ld.global.u64", WIDE, Snippets.control(Control.PARAMETERS))
        + op("add.u64", VALUE, VALUE, WIDE);
  }

  private static String genericAddress(MemorySite site, PtxFunction function) {
    Operand base = site.address().base();
    boolean narrow =
        base instanceof Operand.Register register && register.type().bits() == Integer.SIZE;
    String text =
        op(narrow ? "cvt.u64.u32" : "mov.u64", VALUE, base)
            + op("add.s64", VALUE, VALUE, site.address().offset());
    StateSpace space =
        site.access() == Access.ASYNC_LOAD ? StateSpace.GLOBAL : site.instruction().space();
    if (space == null && base instanceof Operand.Symbol symbol) {
      space = symbol.variable().space();
    }
    if (space == null || space == StateSpace.GLOBAL) {
      return text;
    } else if (space == StateSpace.PARAM) {
      return text + inParameterCopy(function);
    }
    return text + op("and.b64", VALUE, VALUE, "0xffffffff") + Snippets.toGeneric(space);
  }

  private static String onlyIf(String comparison, String register, int limit) {
    return op("setp." + comparison + ".u32", TEST, register, limit)
        + op("selp.u32", ON, ON, 0, TEST);
  }

  /** Packs two 32-bit operands from {@code first} on, with 0 for those that are not there. */
  private static String pair(List<Operand> operands, int first) {
    return op("mov.b32", WORD, first < operands.size() ? operands.get(first) : 0)
        + op("mov.b32", OTHER_WORD, first + 1 < operands.size() ? operands.get(first + 1) : 0)
        + op("mov.b64", VALUE, "{" + WORD + ", " + OTHER_WORD + "}");
  }
}
