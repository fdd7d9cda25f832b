package dev.warpsweep.capture.execute.decode;

import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.operation.MbarrierOps;
import dev.warpsweep.capture.execute.operation.WarpAction;
import dev.warpsweep.capture.execute.state.WarpState;
import dev.warpsweep.isa.sass.Listing;
import dev.warpsweep.isa.sass.Mnemonic;
import dev.warpsweep.isa.sass.Opcode;
import dev.warpsweep.isa.sass.Operation;
import dev.warpsweep.isa.sass.SassOperand;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/** {@code SYNCS} and {@code ARRIVES}, which work on barriers in shared memory. */
final class MbarrierDecoder {
  /** A barrier's high word has its pending arrivals, negated, in these bits. */
  private static final int COUNT_SHIFT = 11;

  private static final int COUNT_MASK = 0xfffff;

  private final Expansion out;
  private final Listing listing;

  MbarrierDecoder(Expansion out, Listing listing) {
    this.out = out;
    this.listing = listing;
  }

  void synchronise() {
    out.ignore("TRANS64|64");
    switch (out.takeOneOf("EXCH", "ARRIVE", "PHASECHK", "CCTL")) {
      case "EXCH" -> init();
      case "ARRIVE" -> arrive();
      case "PHASECHK" -> await();
      case "CCTL" -> {
        out.ignore(".*");
        out.skipOperands();
      }
      default -> throw new Expansion.NotUnderstood();
    }
  }

  /**
   * When its {@code cp.async} are complete, each lane arrives or completes the byte it expected.
   */
  void arriveAfterCopies() {
    out.ignore("LDGSTSBAR|64");
    boolean arrives = out.take("ARVCNT");
    Expansion.require(arrives || out.take("TRANSCNT"));
    out.add(
        new MbarrierOps.Update(
            out.nextSharedAddress(),
            out.constant(arrives ? 1 : 0),
            out.constant(arrives ? 0 : -1),
            false,
            false));
  }

  private void init() {
    out.makeUniform();
    Expansion.require(out.next().number() == SassOperand.FIXED);
    int address = out.nextSharedAddress();
    int high = out.nextPair().high();
    int negated = out.shiftRight(high, out.constant(COUNT_SHIFT), false);
    int arrivals = out.and(out.multiplyAdd(negated, out.constant(-1), out.zero), COUNT_MASK);
    int parity = out.and(high, Integer.MIN_VALUE);
    out.add(new MbarrierOps.Init(address, out.multiplyAdd(arrivals, out.constant(1), parity)));
  }

  /**
   * A modifier tells the arrivals (A) and the bytes (T): 0, 1, the register (R) or its negative
   * (X).
   */
  private void arrive() {
    out.take("RED");
    boolean givesCount = out.take("TMASK");
    boolean drops = out.take("OPTOUT");
    String named = out.takeOneOf("A1T0", "A0T1", "A0TR", "A0TX", "ART0");
    String form = named.isEmpty() ? "A1TR" : named;
    SassOperand token = out.next();
    int address = out.nextSharedAddress();
    int operand = out.nextInteger();
    out.add(
        new MbarrierOps.Update(
            address,
            amount(form.charAt(1), operand),
            amount(form.charAt(3), operand),
            drops,
            true));
    if (givesCount) {
      out.refuseResults(listing, out.targets(token, 2));
    } else if (token.number() != SassOperand.FIXED) {
      int high = out.temporary();
      WarpAction.Body take = (warp, lanes) -> Lanes.copy(warp.tokens, warp.rows[high], lanes);
      out.add(new WarpAction(WarpAction.Kind.PURE, new int[0], new int[] {high}, take));
      out.result(token, out.zero, high);
    }
  }

  private int amount(char source, int operand) {
    return switch (source) {
      case 'R' -> operand;
      case 'X' -> out.multiplyAdd(operand, out.constant(-1), out.zero);
      default -> out.constant(source - '0');
    };
  }

  /** A wait always succeeds, so one that does not block must be the same as one that does. */
  private void await() {
    boolean blocks = out.take("TRYWAIT");
    SassOperand done = out.next();
    if (blocks || onlyRetries(done)) {
      out.add(new MbarrierOps.AwaitPhase(out.nextSharedAddress(), out.nextInteger()));
      out.predicateResult(done, () -> WarpState.TRUE);
    } else {
      out.skipOperands();
      out.refuseResults(listing, out.literal(done) >> 1);
    }
  }

  /** Whether a thread whose test fails does nothing more before it tests again. */
  private boolean onlyRetries(SassOperand done) {
    if (out.operation.guard().equals("!" + done.name())) {
      return true;
    }
    List<Operation> operations = listing.operations();
    int at = out.index() + 1;
    while (!Opcode.of(operations.get(at).opcode()).branches()) {
      if (operations.get(at).guard().endsWith(done.name()) && hasEffect(operations.get(at))) {
        return false;
      }
      at++;
    }
    Operation branch = operations.get(at);
    if (!branch.guard().endsWith(done.name())) {
      return false;
    }
    Deque<Integer> open = new ArrayDeque<>(List.of(branch.guard().startsWith("!") ? at : at + 1));
    BitSet seen = new BitSet();
    while (!open.isEmpty()) {
      int next = open.pop();
      Operation operation = operations.get(next);
      Opcode opcode = Opcode.of(operation.opcode());
      if (seen.get(next) || opcode.has("PHASECHK") || opcode.is(Mnemonic.BPT)) {
        continue;
      } else if (opcode.is(Mnemonic.BRA)) {
        open.push(listing.indexOf(operation.label()));
      } else if (hasEffect(operation)) {
        return false;
      }
      if (!opcode.is(Mnemonic.BRA) || (operation.predicated() && next != at)) {
        open.push(next + 1);
      }
      seen.set(next);
    }
    return true;
  }

  private static boolean hasEffect(Operation operation) {
    Opcode opcode = Opcode.of(operation.opcode());
    return opcode.branches()
        || opcode.is(Mnemonic.BAR)
        || operation.typedOperands().stream()
            .anyMatch(operand -> operand.kind() == SassOperand.Kind.ADDRESS);
  }
}
