package dev.warpsweep.capture.execute.decode;

import static dev.warpsweep.capture.execute.decode.Expansion.require;

import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.decode.Expansion.Pair;
import dev.warpsweep.capture.execute.operation.Comparisons;
import dev.warpsweep.capture.execute.operation.ConstantLoad;
import dev.warpsweep.capture.execute.operation.ConstantRequest;
import dev.warpsweep.capture.execute.operation.DataMoves;
import dev.warpsweep.capture.execute.operation.IntegerOps;
import dev.warpsweep.capture.execute.operation.MbarrierOps;
import dev.warpsweep.capture.execute.operation.MemoryRequest;
import dev.warpsweep.capture.execute.operation.WarpAction;
import dev.warpsweep.capture.execute.state.BlockState;
import dev.warpsweep.capture.execute.state.WarpState;
import dev.warpsweep.isa.sass.MemoryOperation;
import dev.warpsweep.isa.sass.Mnemonic;
import dev.warpsweep.isa.sass.SassOperand;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.CacheOperator;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Loads, stores and atomics. Each is a request, and a move of data that runs only if it steers. */
final class MemoryDecoder {
  /** The modifiers for ordering, scope and caching. */
  private static final String HINTS =
      "E|U|SYS|GPU|SM|CTA|VC|STRONG|WEAK|MMIO|CONSTANT|PRIVATE|EF|EL|EU|EN|LU|NA|E[FLN]L2|LTC\\d+B|BYPASS|ACCESS|NODEP|32";

  /** The modifiers that give only a width. */
  private static final String WIDTHS = "U8|U16|64|128|256";

  private final Expansion out;
  private final StackUse stack;

  MemoryDecoder(Expansion out, StackUse stack) {
    this.out = out;
    this.stack = stack;
    out.ignore(HINTS);
  }

  void load() {
    MemoryOperation memory = memory();
    out.ignore(WIDTHS);
    boolean signed = !out.takeOneOf("S8", "S16").isEmpty();
    require(
        out.predicates().stream().allMatch(predicate -> predicate.number() == SassOperand.FIXED));
    int[] results =
        IntStream.range(0, groups(memory))
            .flatMap(unused -> Arrays.stream(out.targets(out.next(), wordsPerGroup(memory))))
            .toArray();
    SassOperand address = out.next();
    skipFullMask(memory);
    MemoryRequest request = out.add(request(memory, address, Lanes.ALL));
    if (stack.isRegisterInMemory(out.index(), address)) {
      for (int word = 0; word < results.length; word++) {
        out.add(new IntegerOps.Move(results[word], slot(address, word)));
      }
    } else {
      out.add(new DataMoves.Load(request, results, signed));
    }
  }

  void store() {
    MemoryOperation memory = memory();
    out.ignore(WIDTHS + "|S8|S16");
    SassOperand address = out.next();
    int[] data =
        IntStream.range(0, groups(memory))
            .flatMap(unused -> Arrays.stream(out.words(out.next(), wordsPerGroup(memory))))
            .toArray();
    skipFullMask(memory);
    MemoryRequest request = out.add(request(memory, address, Lanes.ALL));
    if (stack.isRegisterInMemory(out.index(), address)) {
      for (int word = 0; word < data.length; word++) {
        out.add(new IntegerOps.Move(slot(address, word), data[word]));
      }
    } else {
      out.add(new DataMoves.Store(request, data));
    }
  }

  void atomic() {
    MemoryOperation memory = memory();
    int words = wordsPerGroup(memory);
    List<SassOperand> predicates = out.predicates();
    SassOperand destination =
        out.nextIs(SassOperand::isRegister) ? out.next() : SassOperand.parse("RZ");
    SassOperand address = out.next();
    if (out.take("CAST")) {
      tryStore(memory, address, predicates, destination);
      return;
    }
    AtomicUpdate update = AtomicUpdate.take(out, memory.widthBytes());
    int[] first = out.hasNext() ? out.words(out.next(), words) : new int[] {out.constant(1)};
    int[] second = out.hasNext() ? out.words(out.next(), words) : first;
    int guard = out.guard();
    if (memory.space() == null
        && predicates.stream().anyMatch(predicate -> predicate.number() != SassOperand.FIXED)) {
      // Only global memory can do this atomic. The predicate tells the code when to do it by hand.
      int high = form(memory, address, Lanes.ALL).high();
      int global =
          Expansion.negated(
              out.less(high, out.constant((int) (Buffer.FIRST_BASE >> Integer.SIZE)), false));
      guard = out.guarded(global);
      predicates.forEach(predicate -> out.predicateResult(predicate, () -> global));
    } else {
      predicates.forEach(predicate -> out.predicateResult(predicate, () -> WarpState.TRUE));
    }
    MemoryRequest request = out.add(request(memory, address, Lanes.ALL), guard);
    if (out.opcode.has("EXCH") && destination.number() == SassOperand.FIXED) {
      // Nothing looks at the old value, so no other block's store matters. Tensor maps go out this
      // way.
      out.add(new DataMoves.Store(request, first), guard);
      return;
    }
    boolean counts = update.counts() && first[0] != out.zero;
    out.add(
        new DataMoves.Atomic(
            request,
            out.targets(destination, words),
            first,
            second,
            update.elementWords(),
            update.definition(),
            counts),
        guard);
  }

  /** LDGSTS. With ZFILL, the low bits of the global address count the bytes that are zeros. */
  void asyncCopy() {
    MemoryOperation read = memory();
    out.ignore(WIDTHS);
    long addressMask = out.take("ZFILL") ? -read.widthBytes() : -1;
    MemoryOperation write =
        new MemoryOperation(Space.SHARED, Access.ASYNC_STORE, read.widthBytes());
    MemoryRequest shared = request(write, out.next(), Lanes.ALL);
    MemoryRequest.Form plain = form(read, out.next(), Lanes.ALL);
    MemoryRequest.Form from =
        new MemoryRequest.Form(
            plain.low(), plain.high(), plain.offset(), Lanes.ALL, addressMask, plain.origin());
    int reading = out.hasNext() ? out.nextLiteral() : WarpState.TRUE;
    int guard = out.guarded(reading);
    MemoryRequest global =
        out.add(new MemoryRequest(read, out.opcode.cacheOperator(), from), guard);
    out.add(shared);
    out.add(new DataMoves.AsyncCopy(global, from, shared, reading));
  }

  /** LDSM and STSM. */
  void moveMatrices() {
    MemoryOperation memory = memory();
    int matrices = out.opcode.matrices();
    out.ignore("2|4");
    require(out.take("16"));
    boolean transposed = out.take("MT88");
    require(transposed || out.take("M88"));
    SassOperand first = out.next();
    SassOperand second = out.next();
    boolean stores = memory.access().writes();
    int lanes = (int) ((1L << (8 * matrices)) - 1);
    MemoryRequest request = out.add(request(memory, stores ? first : second, lanes));
    out.add(
        new DataMoves.MatrixMove(
            request,
            stores ? out.words(second, matrices) : out.targets(first, matrices),
            transposed));
  }

  /** CCTL, of which only a prefetch makes a request. */
  void controlCache() {
    Optional<MemoryOperation> prefetch = out.opcode.memory();
    if (prefetch.isPresent()) {
      CacheOperator cache = out.opcode.has("PF1") ? CacheOperator.ALL : CacheOperator.L2_ONLY;
      out.add(
          new MemoryRequest(prefetch.get(), cache, form(prefetch.get(), out.next(), Lanes.ALL)));
    }
    out.ignore(".*");
    out.skipOperands();
  }

  /** QSPC asks whether a generic address lies in a space. D is the shared memory of the cluster. */
  void querySpace() {
    String space = out.takeOneOf("G", "S", "D", "L");
    SassOperand predicate = out.next();
    require(!space.isEmpty() && out.next().number() == SassOperand.FIXED);
    MemoryRequest.Form address =
        form(new MemoryOperation(null, Access.LOAD, 1), out.next(), Lanes.ALL);
    int shared = out.equal(address.high(), out.special(SpecialRegister.SHARED_WINDOW));
    int local = out.equal(address.high(), out.special(SpecialRegister.LOCAL_WINDOW));
    out.predicateResult(
        predicate,
        () ->
            switch (space) {
              case "S" -> {
                int rank =
                    out.shiftRight(address.low(), out.constant(BlockState.RANK_SHIFT), false);
                yield out.both(shared, out.equal(rank, out.clusterRank()));
              }
              case "D" -> shared;
              case "L" -> local;
              default -> Expansion.negated(out.either(shared, local));
            });
  }

  /** STAS and REDAS. The register after the address's has the barrier that counts their bytes. */
  void storeInCluster() {
    int bytes = out.opcode.has("128") ? 16 : out.opcode.hasAny("64", "U64", "S64") ? 8 : 4;
    boolean combines = out.opcode.is(Mnemonic.REDAS);
    SassOperand address = out.next();
    require(address.registers().size() == 1);
    int[] pair = out.words(address.registers().get(0), 2);
    int[] data = out.words(out.next(), bytes / Integer.BYTES);
    MemoryRequest request =
        out.add(
            new MemoryRequest(
                new MemoryOperation(
                    Space.SHARED, combines ? Access.REDUCTION : Access.STORE, bytes),
                CacheOperator.ALL,
                new MemoryRequest.Form(
                    pair[0], out.zero, address.value(), Lanes.ALL, -1, Site.Origin.PLAIN)));
    request.reachesCluster = true;
    if (combines) {
      AtomicUpdate update = AtomicUpdate.take(out, bytes);
      int[] unused = out.targets(SassOperand.parse("RZ"), data.length);
      out.add(
          new DataMoves.Atomic(
              request, unused, data, data, update.elementWords(), update.definition(), false));
    } else {
      out.ignore(WIDTHS);
      out.add(new DataMoves.Store(request, data));
    }
    out.add(new MbarrierOps.Update(pair[1], out.zero, out.constant(-bytes), false, false));
  }

  /** LDC and its uniform kin. */
  void loadConstant(boolean uniform) {
    MemoryOperation memory = memory();
    out.ignore(WIDTHS);
    boolean signed = !out.takeOneOf("S8", "S16").isEmpty();
    SassOperand destination = out.next();
    SassOperand source = out.next();
    require(source.kind() == SassOperand.Kind.CONSTANT && source.registers().size() < 2);
    int bank = source.number();
    int bytes = Math.min(Integer.BYTES, memory.widthBytes());
    int index = source.registers().isEmpty() ? out.zero : out.word(source.registers().get(0), 0);
    if (MemoryOperation.of(out.operation).isPresent()) {
      out.add(new ConstantRequest(bank, index, source.value(), memory.widthBytes()));
    }
    if (uniform) {
      out.makeUniform();
    }
    int[] words = new int[wordsPerGroup(memory)];
    for (int word = 0; word < words.length; word++) {
      int offset = (int) source.value() + word * Integer.BYTES;
      words[word] =
          index == out.zero
              ? out.variables.of(new Variables.BankWord(bank, offset, bytes))
              : out.compute(result -> new ConstantLoad(result, bank, index, offset, bytes));
    }
    if (signed) {
      int unused = Integer.SIZE - bytes * Byte.SIZE;
      words[0] =
          out.shiftRight(
              out.multiplyAdd(words[0], out.constant(1 << unused), out.zero),
              out.constant(unused),
              true);
    }
    out.result(destination, words);
  }

  /**
   * ATOMS.CAST ends the loop that stands for an atomic which shared memory lacks. No other warp
   * runs between its load and this, so the first lane on each bank succeeds, whatever the values
   * are.
   */
  private void tryStore(
      MemoryOperation memory,
      SassOperand address,
      List<SassOperand> predicates,
      SassOperand destination) {
    out.ignore("SPIN|" + WIDTHS);
    out.next();
    int[] data = out.words(out.next(), wordsPerGroup(memory));
    MemoryRequest request = out.add(request(memory, address, Lanes.ALL));
    int start = out.add(request.reads[0], out.constant((int) address.value()));
    int[] bank = {out.and(start, (Lanes.COUNT - 1) * Integer.BYTES)};
    int winners = out.temporaryPredicate();
    WarpAction.Body choose = (warp, lanes) -> warp.masks[winners] = warp.groupLeaders(bank, lanes);
    out.add(new WarpAction(WarpAction.Kind.PURE, bank, new int[] {winners}, choose));
    int storing = out.guarded(2 * winners);
    out.add(new DataMoves.Store(request, data), storing);
    predicates.forEach(predicate -> out.predicateResult(predicate, () -> storing));
    Pair stored = new Pair(out.select(out.constant(1), out.zero, storing), out.zero);
    out.result(destination, stored, data.length > 1);
  }

  private MemoryOperation memory() {
    return out.opcode.memory().orElseThrow(Expansion.NotUnderstood::new);
  }

  private MemoryRequest request(MemoryOperation memory, SassOperand address, int lanes) {
    boolean atomic = memory.access() == Access.ATOMIC || memory.access() == Access.REDUCTION;
    return new MemoryRequest(
        memory,
        atomic ? CacheOperator.ALL : out.opcode.cacheOperator(),
        form(memory, address, lanes));
  }

  private MemoryRequest.Form form(MemoryOperation memory, SassOperand address, int lanes) {
    require(address.kind() == SassOperand.Kind.ADDRESS);
    boolean wide = memory.space() != Space.SHARED && memory.space() != Space.LOCAL;
    Pair sum = new Pair(out.zero, out.zero);
    for (SassOperand register : address.registers()) {
      String selector = register.selector();
      require(selector.matches(wide ? "|64|U32" : "|X4|X8|X16"));
      int low = out.word(register, 0);
      if (!wide) {
        int scale = selector.isEmpty() ? 1 : Integer.parseInt(selector.substring(1));
        sum = new Pair(out.multiplyAdd(low, out.constant(scale), sum.low()), out.zero);
      } else {
        Pair term = new Pair(low, selector.equals("U32") ? out.zero : out.word(register, 1));
        sum = sum.low() == out.zero ? term : add(sum, term);
      }
    }
    Site.Origin origin =
        memory.space() == Space.LOCAL && stack.isSpill(out.index(), address)
            ? Site.Origin.SPILL
            : Site.Origin.PLAIN;
    return new MemoryRequest.Form(sum.low(), sum.high(), address.value(), lanes, -1, origin);
  }

  private Pair add(Pair a, Pair b) {
    int carry = out.test(result -> new Comparisons.Carry(result, new int[] {a.low(), b.low()}, 1));
    return new Pair(
        out.add(a.low(), b.low()),
        out.compute(result -> new IntegerOps.Add(result, a.high(), b.high(), out.zero, carry)));
  }

  private int slot(SassOperand address, int word) {
    return out.hidden("spill " + (address.value() + (long) word * Integer.BYTES));
  }

  /** An access of 32 bytes names two groups of four registers. */
  private static int groups(MemoryOperation memory) {
    return memory.widthBytes() > 16 ? 2 : 1;
  }

  private static int wordsPerGroup(MemoryOperation memory) {
    return Math.max(1, memory.widthBytes() / Integer.BYTES / groups(memory));
  }

  /** Such an access may also say which of its words it moves. */
  private void skipFullMask(MemoryOperation memory) {
    require(groups(memory) == 1 || !out.hasNext() || out.nextImmediate() == 0xff);
  }
}
