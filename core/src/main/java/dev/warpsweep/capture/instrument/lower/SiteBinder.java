package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.capture.execute.slice.SlicedKernel;
import dev.warpsweep.capture.execute.slice.Stretch;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.MemorySite;
import dev.warpsweep.isa.sass.ControlFlow;
import dev.warpsweep.isa.sass.MemoryOperation;
import dev.warpsweep.isa.sass.Opcode;
import dev.warpsweep.isa.sass.Operation;
import dev.warpsweep.isa.sass.SassOperand;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Ties each site of the machine code to the PTX site on the line that the assembler gave it. */
final class SiteBinder {
  private final Kernel ptx;
  private final List<Operation> operations;
  private final List<Binding> bindings = new ArrayList<>();

  // The PTX lines of the instructions by which the assembler lets one lane act for a warp.
  private final BitSet votes = new BitSet();
  private final BitSet findsLastLane = new BitSet();

  private SiteBinder(Kernel ptx, ControlFlow flow) {
    this.ptx = ptx;
    operations = flow.listing().operations();
    for (Operation operation : flow.operations().mapToObj(operations::get).toList()) {
      switch (Opcode.of(operation.opcode()).mnemonic()) {
        case VOTE, VOTEU -> votes.set(operation.ptxLine());
        case FLO, UFLO -> findsLastLane.set(operation.ptxLine());
        default -> {}
      }
    }
  }

  /** A binding for each site of the kernel's code, in order. */
  static Binding[] bind(Kernel ptx, SlicedKernel kernel) {
    SiteBinder binder = new SiteBinder(ptx, kernel.kernel.flow());
    for (Stretch stretch : kernel.stretches) {
      List<Instruction> instructions = kernel.code.stretches().get(stretch.number);
      for (int at = 0; at < instructions.size(); at++) {
        binder.bind(stretch.run, stretch.firstInstruction + at, instructions.get(at).sites());
      }
    }
    return binder.bindings.toArray(Binding[]::new);
  }

  private void bind(int run, int index, List<Site> sites) {
    Operation operation = operations.get(index);
    NotLowerable.unless(
        !sites.isEmpty() || MemoryOperation.of(operation).isEmpty(), "it has an unknown access");
    for (Site site : sites) {
      boolean onStack =
          site.space() == Space.LOCAL
              && !operation.predicated()
              && operation.typedOperands().stream().anyMatch(SassOperand::isInFrame);
      MemorySite source = onStack ? null : sourceOf(operation, site);
      boolean byLeader = isAtomic(site.access()) && votes.get(operation.ptxLine());
      NotLowerable.unless(
          !byLeader || (operation.predicated() && findsLastLane.get(operation.ptxLine())),
          "it combines atomics in an unknown way");
      bindings.add(
          new Binding(
              run,
              index,
              site,
              source,
              operation.predicated(),
              byLeader,
              operation.addressOffset()));
    }
  }

  /** An access to an image may lack its own line, so it must be the only one of its kind. */
  private MemorySite sourceOf(Operation operation, Site site) {

    List<MemorySite> fitting =
        (site.space() == Space.TEXTURE ? ptx.sites() : ptx.sitesAt(operation.ptxLine()))
            .stream().filter(source -> fits(site, source)).toList();
    NotLowerable.unless(fitting.size() == 1, operation.opcode() + " is no one access of the PTX");
    return fitting.get(0);
  }

  private static boolean fits(Site site, MemorySite source) {
    boolean sameAccess =
        site.access() == source.access() || (isAtomic(site.access()) && isAtomic(source.access()));
    if (site.space() == Space.TEXTURE || source.space() == Space.TEXTURE) {
      return sameAccess
          && site.space() == source.space()
          && (site.origin() == Site.Origin.SURFACE) == source.isSurface();
    }
    // Of a vector that the assembler narrowed, the log does not say which part is left.
    return sameAccess
        && (source.space() == null || source.space() == site.space())
        && site.widthBytes() >= source.widthBytes();
  }

  private static boolean isAtomic(Access access) {
    return access == Access.ATOMIC || access == Access.REDUCTION;
  }
}
