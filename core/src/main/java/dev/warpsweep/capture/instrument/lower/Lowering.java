package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.capture.execute.slice.DecodedKernel;
import dev.warpsweep.capture.execute.slice.SlicedKernel;
import dev.warpsweep.capture.program.MachineKernel;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.MemorySite;
import dev.warpsweep.trace.Code;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How a kernel's machine code corresponds to its PTX. Immutable, so threads may share it. */
public final class Lowering {
  final Kernel ptx;
  final PtxFlow flow;
  final SlicedKernel kernel;
  final MachineFlow machine;
  final Landmarks landmarks;
  final Reconvergence reconvergence;

  /** For each site of the machine code. */
  final Binding[] bindings;

  /**
   * How many accesses of its PTX site each one stands for: more than one where those of several
   * trips were merged, and none if it is on the stack or only a further space of a generic access.
   */
  final int[] turns;

  /** How many of its PTX site's accesses its run makes before the one that is its own. */
  final int[] earlierTurns;

  /** For each site, the {@linkplain SameBase earlier one with the same address register}. */
  final int[] sameBase;

  /** The PTX sites that the machine code has any copy of. */
  final BitSet boundSites = new BitSet();

  /** The PTX blocks that matter. Without the others, more lanes and warps have the same path. */
  final BitSet loggedBlocks = new BitSet();

  /**
   * Relates the two forms of a kernel.
   *
   * @param symbols the address of each variable that the machine code names
   * @throws NotLowerable if no log could account for a launch of it
   */
  public Lowering(Kernel ptx, MachineKernel code, Function<String, OptionalLong> symbols) {
    this.ptx = ptx;
    kernel = Obstacles.check(ptx, new DecodedKernel(code, symbols));
    flow = new PtxFlow(ptx);
    machine = new MachineFlow(ptx, flow, kernel);
    reconvergence = new Reconvergence(kernel, machine);
    bindings = SiteBinder.bind(ptx, kernel);
    landmarks = new Landmarks(ptx, flow, machine, bindings);
    sameBase = SameBase.find(code.flow(), bindings);
    turns = IntStream.range(0, bindings.length).map(this::turnsOf).toArray();
    earlierTurns = new int[bindings.length];
    IntStream.range(0, machine.runs()).forEach(this::orderCopies);
    IntStream.range(0, ptx.blocks().size()).filter(landmarks::has).forEach(loggedBlocks::set);
    for (Binding binding : bindings) {
      if (binding.ptx() != null) {
        boundSites.set(binding.source().index());
        flow.withDominators(binding.source().block()).forEach(loggedBlocks::set);
      }
    }
  }

  /** The same as the executor's. */
  public Code code() {
    return kernel.code;
  }

  int firstSite(int run) {
    return code().firstSite(kernel.stretches.get(run).number);
  }

  int endSite(int run) {
    return code().firstSite(kernel.stretches.get(run).number + 1);
  }

  private void orderCopies(int run) {
    Map<MemorySite, List<Integer>> copies =
        IntStream.range(firstSite(run), endSite(run))
            .filter(site -> turns[site] > 0)
            .boxed()
            .collect(Collectors.groupingBy(site -> bindings[site].source()));
    for (List<Integer> sites : copies.values()) {
      int earlier = 0;
      for (int site : CopyOrder.byTrip(sites, bindings, kernel.kernel.flow())) {
        earlierTurns[site] = earlier;
        earlier += turns[site];
      }
    }
  }

  private int turnsOf(int site) {
    Binding binding = bindings[site];
    MemorySite source = binding.ptx();
    if (source == null || (site > 0 && binding.continues(bindings[site - 1]))) {
      return 0;
    }
    int run = binding.run();
    long trips = Arrays.stream(landmarks.of(run)).filter(block -> block == source.block()).count();
    long copies =
        Arrays.stream(bindings, firstSite(run), endSite(run))
            .filter(other -> source.equals(other.ptx()))
            .count();
    int merged = binding.site().widthBytes() / source.widthBytes();
    return merged > 1 && trips == copies * merged ? merged : 1;
  }
}
