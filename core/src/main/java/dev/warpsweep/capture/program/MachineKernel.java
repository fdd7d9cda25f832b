package dev.warpsweep.capture.program;

import dev.warpsweep.Digests;
import dev.warpsweep.isa.cubin.CubinKernel;
import dev.warpsweep.isa.sass.ControlFlow;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.SourceLine;
import dev.warpsweep.workload.KernelCall;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One kernel of a module: its machine code, and what its source says beyond that. */
public final class MachineKernel {
  private static final int SCRATCH_OFFSET = 0x40;
  private static final int SCRATCH_BYTES = 448;

  private final CubinKernel entry;
  private final ControlFlow flow;
  private final CodeAddresses addresses;
  private final SourceFacts source;
  private final int generation;

  /** Whether it uses the driver's shared memory, on a GPU that has that above the kernel's own. */
  private final boolean hasScratchAbove;

  MachineKernel(
      CubinKernel entry,
      ControlFlow flow,
      CodeAddresses addresses,
      SourceFacts source,
      int generation) {
    this.generation = generation;
    this.entry = entry;
    this.flow = flow;
    this.addresses = addresses;
    this.source = source;
    hasScratchAbove = entry.firstSharedAddress() == 0 && reads(DriverWord.RESERVED_SHARED);
  }

  public CubinKernel entry() {
    return entry;
  }

  public ControlFlow flow() {
    return flow;
  }

  public CodeAddresses addresses() {
    return addresses;
  }

  /** The line of source of the operation at an index of the listing. */
  public SourceLine lineOf(int operation) {
    return source.lineOf(flow.listing().operations().get(operation));
  }

  /** How much of its frame the kernel's own arrays take, at most. */
  public long declaredStackBytes() {
    return source.stackBytes(entry);
  }

  /** Describes a launch of it for a manifest. */
  public Launch describe(KernelCall call, List<Launch.Run> sample) {
    return new Launch(
            call.kernel(),
            call.grid(),
            call.block(),
            call.sharedBytes(),
            call.carveoutPct(),
            entry.resources(),
            source.variables(entry, call.sharedBytes()),
            sample)
        .withCluster(entry.clusterOr(call.cluster()));
  }

  public Clusters clusters(KernelCall call) {
    return new Clusters(call.grid(), entry.clusterOr(call.cluster()));
  }

  /** The bytes of shared memory that a block has. */
  public int sharedBytes(KernelCall call) {
    return hasScratchAbove ? scratchAddress(call) + SCRATCH_BYTES : ownSharedBytes(call);
  }

  /** Where cooperative groups keep their scratch, in the shared memory that the driver reserves. */
  int scratchAddress(KernelCall call) {
    return (hasScratchAbove ? (ownSharedBytes(call) + 127) & -128 : 0) + SCRATCH_OFFSET;
  }

  private int ownSharedBytes(KernelCall call) {
    return entry.sharedBytes(call.sharedBytes());
  }

  public boolean usesGridBarrier() {
    return reads(DriverWord.GRID_BARRIER);
  }

  /** Where constant bank 0 has a word for this kernel. */
  public int offsetOf(DriverWord word) {
    return word.offsetOn(generation);
  }

  /** Whether any instruction names a word of constant bank 0. */
  boolean reads(DriverWord word) {
    Pattern operand = Pattern.compile("c\\[0x0]\\[(U?R\\d+\\+)?0x%x]".formatted(offsetOf(word)));
    return flow.operations()
        .anyMatch(at -> operand.matcher(flow.listing().operations().get(at).operands()).find());
  }

  /** A digest of some kernels' instructions, which neither comments nor file names change. */
  public static String hashOf(List<MachineKernel> kernels) {
    return Digests.of(
        kernels.stream().distinct().map(MachineKernel::text).collect(Collectors.joining("\n")));
  }

  private String text() {
    return flow.operations()
        .mapToObj(flow.listing().operations()::get)
        .map(
            each ->
                each.guard()
                    + " "
                    + each.opcode()
                    + " "
                    + each.operands().replaceAll("\\.L_x_\\d+", "")
                    + " "
                    + each.immediateBits())
        .collect(Collectors.joining("\n"));
  }
}
