package dev.warpsweep.capture.execute.decode;

import static dev.warpsweep.capture.execute.decode.Expansion.require;

import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.operation.BarrierOps;
import dev.warpsweep.capture.execute.operation.ClockRead;
import dev.warpsweep.capture.execute.operation.OperandRequest;
import dev.warpsweep.capture.execute.operation.Transfer;
import dev.warpsweep.capture.execute.operation.WarpAction;
import dev.warpsweep.capture.execute.state.WarpState;
import dev.warpsweep.capture.program.CodeAddresses;
import dev.warpsweep.isa.sass.Mnemonic;
import dev.warpsweep.isa.sass.SassOperand;
import dev.warpsweep.trace.Instruction;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Branches, calls, reconvergence and barriers. */
final class ControlDecoder {
  private static final Pattern RELOCATION =
      Pattern.compile("32@(lo|hi)\\(+(?:\\S+ \\+ )?([^@)]+)(?:@srel)?\\)+");
  private static final String BARRIER_RESULT = "barrier result";

  private final Expansion out;
  private final CodeAddresses addresses;

  ControlDecoder(Expansion out, CodeAddresses addresses) {
    this.out = out;
    this.addresses = addresses;
  }

  void branch() {
    out.ignore("U|INC|DEC");
    Transfer.Kind kind =
        switch (out.takeOneOf("DIV", "CONV", "ANY")) {
          case "DIV" -> Transfer.Kind.JUMP_IF_DIVERGED;
          case "CONV" -> Transfer.Kind.JUMP_IF_CONVERGED;
          case "ANY" -> Transfer.Kind.JUMP_IF_ANY;
          default -> Transfer.Kind.JUMP;
        };
    int condition = condition();
    int members = out.nextIs(SassOperand::isRegister) ? out.nextInteger() : out.constant(Lanes.ALL);
    transfer(kind, condition, members, addresses.listing().indexOf(label()));
  }

  /** BRX counts from the next instruction, and JMX from 0. */
  void branchIndirectly(boolean relative) {
    int condition = condition();
    int register = out.nextInteger();
    long base =
        (relative ? CodeAddresses.of(out.index() + 1) : 0)
            + (out.hasNext() ? out.nextImmediate() : 0);
    transfer(Transfer.Kind.INDIRECT, condition, register, base);
  }

  /** CALL and RET. The return address is the code's own business, so both are only jumps. */
  void call() {
    out.ignore("REL|ABS|NOINC|NODEC");
    int condition = condition();
    int register = out.nextIs(SassOperand::isRegister) ? out.word(out.next(), 0) : out.zero;
    long base =
        !out.hasNext()
            ? 0
            : out.nextIs(operand -> operand.kind() == SassOperand.Kind.LABEL)
                ? addresses.of(label())
                : out.nextImmediate();
    if (register == out.zero && addresses.operationAt(base) >= 0) {
      transfer(Transfer.Kind.JUMP, condition, register, addresses.operationAt(base));
    } else {
      boolean mayBeDrivers = out.opcode.is(Mnemonic.CALL) && out.opcode.has("ABS");
      // An assertion's text comes first. Under -G the call is in a header's function that has no
      // lines, and the next arguments say where the assertion stands.
      int words =
          !mayBeDrivers ? 0 : addresses.listing().isIn("__assert_fail", out.index()) ? 5 : 2;
      int[] arguments = out.words(SassOperand.parse("R4"), words);
      out.add(new Transfer(Transfer.Kind.INDIRECT, condition, register, base, arguments));
    }
  }

  void end(Transfer.Kind kind) {
    out.ignore("TRAP|KEEPREFCOUNT|NO_ATEXIT");
    transfer(kind, condition(), out.zero, 0);
    out.skipOperands();
  }

  /** Returns the register with each lane's mask. */
  int syncWarp() {
    out.take("ALL");
    boolean inGroups = !out.takeOneOf("EXCLUSIVE", "COLLECTIVE").isEmpty();
    boolean named = out.nextIs(operand -> operand.kind() != SassOperand.Kind.LABEL);
    int members = named ? out.nextInteger() : out.constant(Lanes.ALL);
    out.skipOperands();
    transfer(
        inGroups ? Transfer.Kind.GROUP_SYNC : Transfer.Kind.WARP_SYNC, out.guard(), members, 0);
    return members;
  }

  /** BSSY gives each lane the mask of those that it will wait for. */
  void startConvergence() {
    out.ignore("RECONVERGENT|RELIABLE");
    SassOperand barrier = out.next();
    out.skipOperands();
    out.result(
        barrier,
        out.compute(
            result ->
                WarpAction.filling(
                    WarpAction.Kind.PURE, new int[0], result, (warp, lanes) -> lanes)));
  }

  /** Returns the register of a BSYNC. The warp waits there before it enters the stretch. */
  int converge() {
    out.ignore("RECONVERGENT|RELIABLE");
    require(out.guard() == WarpState.TRUE);
    int barrier = out.word(out.next(), 0);
    steers(barrier);
    return barrier;
  }

  /** BREAK: the others no longer wait for these lanes. */
  void leaveConvergence() {
    out.ignore("RELIABLE");
    int condition = condition();
    int[] barrier = {out.word(out.next(), 0)};
    WarpAction.Body body =
        (warp, lanes) -> {
          int leaving = lanes & warp.truth(condition);
          int[] members = warp.rows[barrier[0]];
          Arrays.setAll(members, lane -> members[lane] & ~leaving);
        };
    out.add(
        new WarpAction(
            WarpAction.Kind.EFFECT, new int[] {barrier[0], condition >> 1}, barrier, body));
  }

  /** BAR. The trace gets an operand if only the run tells which barrier it is, or whether any. */
  void barrier() {
    out.ignore("DEFER_BLOCKING");
    String kind = out.takeOneOf("SYNC", "ARV", "RED");
    String reduction = out.takeOneOf("POPC", "AND", "OR");
    require(!kind.isEmpty());
    int number = out.nextInteger();
    int threads = out.nextIs(operand -> !operand.isPredicate()) ? out.nextInteger() : out.zero;
    boolean fixed = out.valueOf(number).isPresent() && out.valueOf(threads).isPresent();
    int operand;
    if (fixed) {
      operand =
          out.constant(
              out.valueOf(number).getAsInt()
                  + Instruction.BARRIERS * out.valueOf(threads).getAsInt());
    } else {
      // One register may give both: the number in its low bits, and the threads in its high half.
      int count =
          number == threads && number != out.zero
              ? out.shiftRight(threads, out.constant(Short.SIZE), false)
              : threads;
      operand =
          out.multiplyAdd(
              out.and(count, 0xfff),
              out.constant(Instruction.BARRIERS),
              out.and(number, Instruction.BARRIERS - 1));
    }
    if (!fixed || out.guard() != WarpState.TRUE) {
      out.add(new OperandRequest(operand, false));
    }
    int voted = out.temporary();
    if (kind.equals("RED")) {
      out.add(new BarrierOps.Vote(voted, operand, out.nextLiteral()));
    }
    out.add(
        new BarrierOps.Arrive(
            operand, !kind.equals("ARV"), operand == out.zero && !kind.equals("ARV")));
    out.add(new BarrierOps.Await());
    if (kind.equals("RED")) {
      WarpAction.Word result =
          (warp, lanes) ->
              reduction.equals("AND")
                  ? (warp.barrierTrueVotes == warp.barrierVotes ? 1 : 0)
                  : warp.barrierTrueVotes;
      out.add(
          WarpAction.filling(
              WarpAction.Kind.PURE, new int[] {voted}, out.hidden(BARRIER_RESULT), result));
    }
  }

  /** B2R reads what the last reducing barrier gave. */
  void barrierResult() {
    require(out.take("RESULT"));
    int result = out.hidden(BARRIER_RESULT);
    out.result(out.next(), result);
    out.predicates()
        .forEach(
            predicate ->
                out.predicateResult(
                    predicate, () -> Expansion.negated(out.equal(result, out.zero))));
  }

  /** MOV and its kin, whose source may be the address of a label or a variable. */
  void move(Function<String, OptionalLong> symbols) {
    boolean wide = out.take("64");
    out.ignore("32|CLEAR|PQUAD");
    SassOperand destination = out.next();
    SassOperand source = out.next();
    require(!out.hasNext() || out.nextImmediate() == 0xf);
    Matcher relocation = RELOCATION.matcher(source.name());
    if (relocation.matches()) {
      long address = symbols.apply(relocation.group(2)).orElseThrow(Expansion.NotUnderstood::new);
      out.result(
          destination,
          out.constant(
              (int) (relocation.group(1).equals("lo") ? address : address >> Integer.SIZE)));
    } else {
      out.result(destination, wide ? out.words(source, 2) : new int[] {out.integer(source)});
    }
  }

  /** LEPC gives the address of a label, or its own. */
  void codeAddress() {
    SassOperand destination = out.next();
    out.result(
        destination,
        out.constant((int) (out.hasNext() ? addresses.of(label()) : CodeAddresses.of(out.index()))),
        out.zero);
  }

  /** S2R and its kin. */
  void readSpecial(boolean wideByDefault) {
    boolean wide = wideByDefault && !out.take("32");
    SassOperand destination = out.next();
    String name = out.next().name();
    int[] words = new int[wide ? 2 : 1];
    Arrays.fill(words, out.zero);
    if (name.matches("SR_(CLOCK|GLOBALTIMER)(LO|HI)")) {
      for (int word = 0; word < words.length; word++) {
        boolean isUpper = word > 0 || name.endsWith("HI");
        words[word] = out.compute(result -> new ClockRead(result, isUpper));
      }
    } else if (name.equals("SR_CgaCtaId")) {
      words[0] = out.clusterRank();
    } else if (!name.equals("SRZ")) {
      require(!wide);
      words[0] = out.special(SpecialRegister.named(name).orElseThrow(Expansion.NotUnderstood::new));
    }
    out.result(destination, words);
  }

  /** The warp reads these registers to decide how it enters the stretch. */
  void steers(int... registers) {
    out.add(
        new WarpAction(WarpAction.Kind.EFFECT, registers, new int[0], (warp, lanes) -> {}),
        WarpState.TRUE);
  }

  /** The guard, with the second predicate that some of these instructions have. */
  private int condition() {
    if (!out.nextIs(SassOperand::isPredicate)) {
      return out.guard();
    }
    return out.guarded(out.nextLiteral());
  }

  private String label() {
    SassOperand operand = out.next();
    require(operand.kind() == SassOperand.Kind.LABEL);
    return operand.name();
  }

  private void transfer(Transfer.Kind kind, int condition, int register, long target) {
    out.add(new Transfer(kind, condition, register, target));
  }
}
