package dev.warpsweep.capture.program;

import dev.warpsweep.BadInputException;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.SourceLine;
import dev.warpsweep.trace.Space;
import dev.warpsweep.workload.KernelCall;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** A thread did what no correct kernel does. The variant gets no trace, and the others go on. */
public final class KernelFault extends BadInputException {
  private static final long serialVersionUID = 1;
  private static final String UNKNOWN_VALUE = ", which warpsweep cannot compute";

  /** Such as "k.cu:7: thread (3,0,0) of block (1,2,0) {@code what}". Both indices are linear. */
  public KernelFault(SourceLine source, KernelCall call, long block, int thread, String what) {
    super(
        source
            + ": thread "
            + position(thread, call.block())
            + " of block "
            + position(block, call.grid())
            + " "
            + what);
  }

  /** What to say of a thread that is steered by an instruction's result that is not known. */
  public static String unknownValue(String instruction) {
    return "is steered by the result of " + instruction + UNKNOWN_VALUE;
  }

  public boolean isOfUnknownValue() {
    return String.valueOf(getMessage()).endsWith(UNKNOWN_VALUE);
  }

  /** What to say of an access that lies in nothing that the kernel owns. */
  public static String outOfBounds(Access access, int bytes, String place) {
    return verb(access, bytes) + " out of bounds, at " + place;
  }

  /** What to say of an access whose address is no multiple of its width. */
  public static String misaligned(Access access, int bytes, String place) {
    return verb(access, bytes) + " at a misaligned address, " + place;
  }

  /** Names an address of the trace by the buffer nearest to it, or by its offset in its space. */
  public static String place(List<Buffer> buffers, Space space, long address) {
    if (space != Space.GLOBAL) {
      return "byte " + (int) address + " of " + space.name().toLowerCase(Locale.ROOT) + " memory";
    }
    return buffers.stream()
        .filter(buffer -> distance(buffer, address) < Buffer.FIRST_BASE / 2)
        .min(Comparator.comparingDouble(buffer -> distance(buffer, address)))
        .map(
            b ->
                "byte " + (address - b.base()) + " of '" + b.name() + "' (" + b.bytes() + " bytes)")
        .orElse("address 0x" + Long.toHexString(address) + ", which is near no buffer");
  }

  private static double distance(Buffer buffer, long address) {
    double offset = (double) address - buffer.base();
    return Math.max(-offset, offset - buffer.bytes() + 1);
  }

  private static String verb(Access access, int bytes) {
    return (access.writes() ? "writes " : "reads ") + bytes + (bytes == 1 ? " byte" : " bytes");
  }

  private static String position(long linear, Dim3 extent) {
    long row = linear / extent.x();
    return "(" + linear % extent.x() + "," + row % extent.y() + "," + row / extent.y() + ")";
  }
}
