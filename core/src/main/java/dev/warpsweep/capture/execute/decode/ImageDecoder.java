package dev.warpsweep.capture.execute.decode;

import static dev.warpsweep.capture.execute.decode.Expansion.require;

import dev.warpsweep.capture.execute.operation.ImageMove;
import dev.warpsweep.capture.execute.operation.ImageRequest;
import dev.warpsweep.capture.program.Texels;
import dev.warpsweep.isa.sass.MemoryOperation;
import dev.warpsweep.isa.sass.SassOperand;
import dev.warpsweep.trace.Access;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Texture fetches and surface accesses, on images of one to three dimensions. */
final class ImageDecoder {
  /** A fetch returns four channels of a word each, used or not. */
  private static final int FETCH_BYTES = 16;

  private final Expansion out;

  ImageDecoder(Expansion out) {
    this.out = out;
  }

  /**
   * TEX, TLD and TLD4. The coordinates come first, then the handle if it differs by lane, then the
   * level of detail, which a workload's images have only one of. With SCR these are dealt evenly
   * over the two groups of registers, and otherwise the first group has just the coordinates.
   */
  void fetch(boolean floats, boolean gathers) {
    out.ignore("LZ|NODEP|NDV|CL|T|P");
    boolean dealt = out.take("SCR");
    boolean handleInRegister = out.take("B");
    boolean hasLevel = out.take("LL");
    int gatheredChannel =
        gathers ? Math.max(0, "RGBA".indexOf(out.takeOneOf("R", "G", "B", "A"))) : 0;
    SassOperand upperResults = out.next();
    SassOperand lowerResults = out.next();
    List<SassOperand> groups = new ArrayList<>();
    while (out.nextIs(operand -> operand.kind() == SassOperand.Kind.REGISTER)) {
      groups.add(out.next());
    }
    // A gather's B names the handle's place only if the operands name no other.
    boolean gathersBlue =
        gathers
            && handleInRegister
            && !out.nextIs(operand -> operand.kind() == SassOperand.Kind.WORD);
    handleInRegister &= !gathersBlue;
    int handle = handleInRegister ? out.zero : boundHandle();
    int dimensions = List.of("1D", "2D", "3D").indexOf(out.next().name()) + 1;
    require(dimensions > 0);
    int mask = out.hasNext() ? out.nextImmediate() : 0xf;
    int values = dimensions + (handleInRegister ? 1 : 0) + (hasLevel ? 1 : 0);
    int inFirst = dealt ? (values + 1) / 2 : dimensions;
    require(groups.size() >= (values > inFirst ? 2 : 1));
    IntUnaryOperator value =
        at -> at < inFirst ? out.word(groups.get(0), at) : out.word(groups.get(1), at - inFirst);
    int[] registers =
        IntStream.concat(
                IntStream.of(handleInRegister ? value.applyAsInt(dimensions) : handle),
                IntStream.range(0, dimensions).map(value))
            .toArray();
    Texels.Addressing addressing =
        new Texels.Addressing(dimensions, floats, gathers, false, false, false);
    ImageRequest request =
        out.add(new ImageRequest(registers, addressing, Access.LOAD, FETCH_BYTES, false));
    int[] components =
        IntStream.range(0, 4).filter(component -> (mask & (1 << component)) != 0).toArray();
    int[] results =
        IntStream.range(0, components.length)
            .map(at -> out.target(at < 2 ? lowerResults : upperResults, at % 2))
            .toArray();
    out.add(new ImageMove(request, results, components, gathersBlue ? 2 : gatheredChannel));
  }

  /** TXD. Its second group has the gradients, which choose among levels that no image has. */
  void fetchWithGradients() {
    require(!out.opcode.has("B") && !out.opcode.has("SCR"));
    fetch(true, false);
  }

  /** SULD and SUST, of plain bytes. */
  void surface() {
    MemoryOperation memory = out.opcode.memory().orElseThrow(Expansion.NotUnderstood::new);
    out.ignore("STRONG|WEAK|SM|CTA|GPU|SYS|EF|EL|LU|U8|U16|32|64|128");
    require(out.take("D"));
    boolean countsBytes = out.take("BA");
    int dimensions = List.of("1D", "2D", "3D").indexOf(out.takeOneOf("1D", "2D", "3D")) + 1;
    String outside = out.takeOneOf("TRAP", "IGN");
    require(dimensions > 0);
    boolean stores = memory.access().writes();
    SassOperand first = out.next();
    SassOperand second = out.next();
    List<SassOperand> address = (stores ? first : second).registers();
    int handle =
        out.nextIs(operand -> operand.kind() == SassOperand.Kind.REGISTER)
            ? out.nextInteger()
            : boundHandle();
    int[] registers =
        IntStream.concat(
                IntStream.of(handle),
                IntStream.range(0, dimensions)
                    .map(axis -> address.isEmpty() ? out.zero : out.word(address.get(0), axis)))
            .toArray();
    Texels.Addressing addressing =
        new Texels.Addressing(dimensions, false, false, true, outside.isEmpty(), countsBytes);
    ImageRequest request =
        out.add(
            new ImageRequest(
                registers,
                addressing,
                memory.access(),
                memory.widthBytes(),
                outside.equals("TRAP")));
    int words = Math.max(1, memory.widthBytes() / Integer.BYTES);
    out.add(
        new ImageMove(
            request, stores ? out.words(second, words) : out.targets(first, words), new int[0], 0));
  }

  /** A handle that all lanes share: in a uniform register, or in a word of a constant bank. */
  private int boundHandle() {
    if (out.nextIs(SassOperand::isUniform)) {
      int handle = out.nextInteger();
      require(
          !out.nextIs(operand -> operand.kind() == SassOperand.Kind.INTEGER)
              || out.nextImmediate() == 0);
      return handle;
    }
    return out.variables.of(
        new Variables.BankWord(
            out.nextImmediate(), out.nextImmediate() * Integer.BYTES, Integer.BYTES));
  }
}
