package dev.warpsweep.capture.cpu;

import dev.warpsweep.capture.instrument.PtxProgram;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.PtxVariable;
import dev.warpsweep.isa.ptx.StateSpace;
import dev.warpsweep.trace.Space;
import dev.warpsweep.workload.Argument;
import dev.warpsweep.workload.KernelCall;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which {@link Targets} each register of one launch may point into. Whatever is computed from a
 * pointer counts as pointing where it does. Memory is a single cell that holds every pointer ever
 * stored or filled in.
 */
final class Provenance {
  private final @Nullable BitSet[] targets;
  private final Registers registers;
  private final List<Step> steps;
  private final BitSet allBuffers;
  private final BitSet inParameters = new BitSet();

  Provenance(PtxProgram program, Decoder.Code code, KernelCall call) {
    registers = code.registers();
    steps = code.allSteps();
    targets = new BitSet[registers.count()];
    allBuffers = Targets.allBuffers(program);
    Map<Long, Integer> references = new HashMap<>();
    List<PtxVariable> parameters = code.kernel().entry().parameterVariables();
    for (int i = 0; i < parameters.size(); i++) {
      for (Argument.Part part : call.arguments().get(i).parts()) {
        if (part instanceof Argument.Reference reference) {
          long offset = code.kernel().layout().offsetOf(parameters.get(i)) + part.offset();
          references.put(offset, Targets.ofBuffer(reference.buffer()));
        }
      }
    }
    for (int register = 0; register < targets.length; register++) {
      BitSet own = new BitSet();
      if (registers.fixed(register) instanceof Registers.Pointer pointer) {
        own.set(pointer.target());
      } else if (registers.fixed(register) instanceof Registers.Parameter parameter) {
        Optional.ofNullable(references.get(parameter.offset() & -Long.BYTES)).ifPresent(own::set);
      }
      include(register, own);
    }
    if (exposesParameters(code.kernel())) {
      references.values().forEach(inParameters::set);
    }
  }

  /** Follows pointers through the kernel, and adds those that it stores to {@code inMemory}. */
  void spread(BitSet inMemory) {
    int known;
    boolean changed;
    do {
      known = inMemory.cardinality();
      changed = false;
      for (Step step : steps) {
        changed |= spread(step, inMemory);
      }
    } while (changed || inMemory.cardinality() != known);
  }

  /** What a step may read or write. An address of unknown origin may lead to any buffer. */
  BitSet of(Step.Touch touch) {
    BitSet touched = new BitSet();
    Space space = touch.space();
    if (space != null && space != Space.GLOBAL && space != Space.TEXTURE) {
      touched.set(Targets.of(space));
      return touched;
    }
    Optional.ofNullable(targets[touch.address()]).ifPresent(touched::or);
    if (space != null) {
      touched.and(allBuffers);
    }
    return touched.isEmpty() ? allBuffers : touched;
  }

  private boolean spread(Step step, BitSet inMemory) {
    Step.Touch touch = step.touch();
    boolean changed = false;
    if (touch == null) {
      for (int read : step.reads()) {
        changed |= includeInResults(step, targets[read]);
      }
      return changed;
    }
    for (int stored : touch.stored()) {
      Optional.ofNullable(targets[stored]).ifPresent(inMemory::or);
    }
    if (!inParameters.isEmpty() && of(touch).get(Targets.CONSTANT)) {
      changed = includeInResults(step, inParameters);
    }
    changed |= includeInResults(step, inMemory);
    return changed;
  }

  private boolean includeInResults(Step step, @Nullable BitSet more) {
    boolean changed = false;
    for (int i = 0; more != null && i < step.writes().length; i++) {
      changed |= include(step.writes()[i], more);
    }
    return changed;
  }

  private boolean include(int register, BitSet more) {
    if (more.isEmpty() || registers.bits(register) == 1) {
      return false;
    }
    BitSet own = Objects.requireNonNullElseGet(targets[register], BitSet::new);
    int before = own.cardinality();
    own.or(more);
    targets[register] = own;
    return own.cardinality() != before;
  }

  /** Whether the kernel reads its parameters through a run-time address. */
  private static boolean exposesParameters(Kernel kernel) {
    return kernel.entry().instructions().stream()
        .anyMatch(
            at ->
                at.space() == StateSpace.PARAM
                    && (at.is("cvta") || !kernel.sitesAt(at.line()).isEmpty()));
  }
}
