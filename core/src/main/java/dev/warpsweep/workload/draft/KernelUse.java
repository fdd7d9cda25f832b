package dev.warpsweep.workload.draft;

import dev.warpsweep.isa.ptx.Operand;
import dev.warpsweep.isa.ptx.PtxFunction;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxVariable;
import dev.warpsweep.isa.ptx.StateSpace;
import dev.warpsweep.workload.ElementType;
import dev.warpsweep.workload.draft.KernelParameter.Kind;
import dev.warpsweep.workload.draft.KernelParameter.Member;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a kernel's PTX does with its parameters. It follows values from register to register with no
 * regard to order, so it may see a use that cannot happen.
 */
final class KernelUse {
  /** What becomes of a parameter, or of the data that it points to. */
  enum Use {
    SCALED,
    ADDRESSED,
    DATA_READ,
    DATA_IN_ADDRESS,
    DATA_IN_BRANCH
  }

  /**
   * A place among the parameters, or with {@code isData} what is loaded through the pointer there.
   */
  private record Origin(int parameter, long offset, boolean isData) {}

  /** Stands for all shared and local memory, where indices are often staged. */
  private static final String STAGED = "staged";

  private final PtxFunction entry;
  private final Map<Object, Set<Origin>> origins = new HashMap<>();
  private final Map<Use, Set<Origin>> uses = new HashMap<>();

  KernelUse(PtxFunction entry) {
    this.entry = entry;
    for (boolean grew = true; grew; ) {
      grew = false;
      for (PtxInstruction at : entry.instructions()) {
        Set<Origin> result = follow(at);
        boolean stages = at.is("st") && isStaging(at) && !at.type(0).isFloat();
        for (Object place : stages ? List.of(STAGED) : at.written()) {
          grew |= origins.computeIfAbsent(place, unused -> new HashSet<>()).addAll(result);
        }
      }
    }
  }

  boolean has(Use use, int parameter, long offset) {
    return uses.getOrDefault(use, Set.of()).contains(new Origin(parameter, offset, false));
  }

  /** The parameters as far as PTX alone tells them. It names no pointers, so their use must. */
  List<KernelParameter> parameters() {
    List<KernelParameter> parameters = new ArrayList<>();
    for (PtxVariable each : entry.parameterVariables()) {
      int index = parameters.size();
      String name = each.name().matches("(?!.*_param_)\\w+") ? each.name() : "arg" + index;
      boolean unused =
          origins.values().stream().noneMatch(some -> some.contains(new Origin(index, 0, false)));
      boolean scalar = each.bytes() == each.type().bytes() && each.bytes() <= Long.BYTES;
      Member member;
      if (each.bytes() == Long.BYTES
          && !each.type().isFloat()
          && !has(Use.SCALED, index, 0)
          && (unused || has(Use.ADDRESSED, index, 0))) {
        member =
            new Member(
                name,
                0,
                Kind.BUFFER,
                has(Use.DATA_IN_ADDRESS, index, 0) ? ElementType.INT32 : ElementType.FLOAT32,
                1);
      } else {
        member =
            new Member(
                name,
                0,
                Kind.NUMBERS,
                ElementType.named(
                    (each.type().isFloat() ? "float" : "int")
                        + Math.min(Long.SIZE, each.type().bits())),
                1);
      }
      parameters.add(new KernelParameter(name, each.bytes(), scalar ? List.of(member) : List.of()));
    }
    return parameters;
  }

  /** Notes an instruction's uses, and returns the origins of what it produces. */
  private Set<Origin> follow(PtxInstruction at) {
    Set<Origin> read = originsOf(at.read().stream());
    if (at.isBranch() && at.guard() != null) {
      note(Use.DATA_IN_BRANCH, originsOf(at.guard().flatten()), true);
    } else if (Set.of("mul", "mad", "shl").contains(at.opcode())) {
      note(Use.SCALED, originsOf(Stream.of(at.operand(1), at.operand(2))), false);
    } else if (at.is("st") && at.space() == StateSpace.PARAM) {
      // A function that is not inlined may do anything with what it is passed.
      note(Use.DATA_READ, read, false);
      note(Use.DATA_IN_BRANCH, read, false);
      note(Use.DATA_IN_BRANCH, read, true);
    }
    Set<Origin> address = new HashSet<>();
    for (Operand operand : at.operands()) {
      if (operand instanceof Operand.Address place) {
        if (place.base() instanceof Operand.Symbol symbol
            && entry.parameterVariables().contains(symbol.variable())) {
          int parameter = entry.parameterVariables().indexOf(symbol.variable());
          return Set.of(new Origin(parameter, place.offset(), false));
        }
        address.addAll(originsOf(place.flatten()));
      }
    }
    note(Use.ADDRESSED, address, false);
    note(Use.DATA_IN_ADDRESS, address, true);
    if (at.is("cp") || ((at.is("ld") || at.is("ldu")) && !isStaging(at))) {
      note(Use.DATA_READ, address, false);
      Set<Origin> data = new HashSet<>();
      address.forEach(origin -> data.add(new Origin(origin.parameter, origin.offset, true)));
      return data;
    }
    return at.is("ld")
        ? originsOf(Stream.of(STAGED))
        : at.is("st") ? originsOf(at.operand(1).flatten()) : at.is("atom") ? Set.of() : read;
  }

  private static boolean isStaging(PtxInstruction at) {
    return at.space() == StateSpace.SHARED || at.space() == StateSpace.LOCAL;
  }

  private Set<Origin> originsOf(Stream<?> places) {
    Set<Origin> all = new HashSet<>();
    places.forEach(place -> all.addAll(origins.getOrDefault(place, Set.of())));
    return all;
  }

  private void note(Use use, Set<Origin> some, boolean ofData) {
    some.stream()
        .filter(origin -> origin.isData == ofData)
        .map(origin -> new Origin(origin.parameter, origin.offset, false))
        .forEach(uses.computeIfAbsent(use, unused -> new HashSet<>())::add);
  }
}
