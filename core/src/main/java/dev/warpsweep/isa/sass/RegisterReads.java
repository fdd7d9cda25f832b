package dev.warpsweep.isa.sass;

import dev.warpsweep.trace.Instruction;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Follows a run of instructions and counts what each reads from the two banks of the register file.
 * An operand that an earlier one marked {@code .reuse}, in the same place, is read from a latch.
 */
public final class RegisterReads {
  private static final Pattern REGISTER = Pattern.compile("[-~!|]*R(\\d{1,3})\\b.*");
  private static final Pattern PREDICATE = Pattern.compile("!?U?P[T\\d]");

  private final Map<Integer, Integer> latched = new HashMap<>();

  public Instruction.Reads of(Operation operation) {
    int destinations = Opcode.of(operation.opcode()).is(Mnemonic.CALL) ? 0 : 1;
    List<String> sources =
        Arrays.stream(operation.operands().split(",\\s*"))
            .skip(destinations)
            .filter(operand -> !PREDICATE.matcher(operand).matches())
            .toList();
    BitSet read = new BitSet();
    for (int place = 0; place < sources.size(); place++) {
      Matcher register = REGISTER.matcher(sources.get(place));
      if (register.matches()) {
        int number = Integer.parseInt(register.group(1));
        int latch = 2 * place + number % 2;
        if (!Objects.equals(latched.remove(latch), number)) {
          read.set(number);
        }
        if (sources.get(place).contains(".reuse")) {
          latched.put(latch, number);
        }
      }
    }
    int odd = (int) read.stream().filter(number -> number % 2 == 1).count();
    return new Instruction.Reads(read.cardinality() - odd, odd);
  }
}
