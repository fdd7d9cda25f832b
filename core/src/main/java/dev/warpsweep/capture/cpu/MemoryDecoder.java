package dev.warpsweep.capture.cpu;

import dev.warpsweep.isa.ptx.Layout;
import dev.warpsweep.isa.ptx.MemorySite;
import dev.warpsweep.isa.ptx.Operand;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxType;
import dev.warpsweep.isa.ptx.StateSpace;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Space;
import java.util.List;
import java.util.stream.Stream;

/** Decodes loads, stores, atomics and copies: an essential request, then the move of its data. */
final class MemoryDecoder {
  private static final int[] NONE = {};
  private static final List<String> ATOMICS =
      List.of("add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas");

  private final Emitter out;

  MemoryDecoder(Emitter out) {
    this.out = out;
  }

  static Place placeOf(Emitter out, MemorySite site) {
    Operand.Address address = site.address();
    int base = out.in(site.instruction(), address.base(), PtxType.U64);
    if (site.space() == null
        && address.base() instanceof Operand.Symbol symbol
        && symbol.variable().space() != StateSpace.GLOBAL) {
      Space space = Layout.spaceOf(symbol.variable().space());
      int window =
          out.registers.of(new Registers.Pointer(Symbols.window(space), Targets.of(space)));
      base = out.calculate(IntegerFormulas.ADD, Long.SIZE, base, window);
    }
    return Place.of(base, address.offset(), site.space());
  }

  static void request(Emitter out, MemorySite site, Place place) {
    out.addEssential(new int[] {place.register()}, () -> new Request(site, place));
  }

  void decode(MemorySite site) {
    PtxInstruction at = site.instruction();
    Place place = placeOf(out, site);
    request(out, site, place);
    if (site.access() == Access.PREFETCH) {
      return;
    }
    PtxType type = at.type(0);
    Transfer transfer = new Transfer(place, Width.of(type));
    int[] results = at.hasResult() ? out.outs(at, at.operand(0).elements()) : NONE;
    int operand = at.is("atom") ? 2 : 1;
    int[] values =
        site.access() == Access.LOAD ? NONE : out.ins(at, at.operand(operand).elements(), type);
    int third = at.has("cas") ? out.in(at, 3, type) : out.zero;
    int[] stored = Emitter.concat(values, third);
    out.add(
        results,
        Emitter.concat(stored, place.register()),
        new Step.Touch(
            site.space(),
            place.register(),
            site.access() != Access.STORE,
            site.access().writes(),
            stored),
        () -> {
          if (type == PtxType.B128
              || type.bits() < Byte.SIZE
              || Math.max(results.length, values.length) != at.vectorLength()) {
            throw Decoder.unknown(at);
          }
          return switch (site.access()) {
            case LOAD -> transfer.load(results, mayPoll(site) ? new SpinWatch(at) : null);
            case STORE -> transfer.store(values);
            default ->
                transfer.atomic(atomicFormula(at), results, values, third, new SpinWatch(at));
          };
        });
  }

  void decodeCopy(MemorySite read, MemorySite write) {
    PtxInstruction at = read.instruction();
    Place from = placeOf(out, read);
    Place to = placeOf(out, write);
    int whole = out.literal(read.widthBytes());
    Operand given = read.sourceSize();
    int guard = out.guard();
    int size = given == null ? whole : out.in(at, given, PtxType.U32);
    if (given instanceof Operand.Not
        || (given instanceof Operand.Register flag && flag.type() == PtxType.PRED)) {
      size = out.calculate(IntegerFormulas.SELECT, Integer.SIZE, out.zero, whole, size);
    }
    int bytesRead = size;
    if (size == whole) {
      request(out, read, from);
    } else {
      int reads = out.calculate(IntegerFormulas.comparison("ne", PtxType.U32), 1, size);
      out.guard(
          guard == Registers.NONE
              ? reads
              : out.calculate(IntegerFormulas.logic("and", 1), 1, guard, reads));
      out.addEssential(
          new int[] {from.register(), size}, () -> partialRequest(read, from, bytesRead));
      out.guard(guard);
    }
    request(out, write, to);
    // Two steps, so that the source counts as read only if the shared copy is.
    int data = out.temporary(Long.SIZE);
    out.add(
        new int[] {data},
        NONE,
        new Step.Touch(Space.GLOBAL, from.register(), true, false, NONE),
        () -> warp -> {});
    out.add(
        NONE,
        new int[] {data, from.register(), to.register(), size},
        new Step.Touch(Space.SHARED, to.register(), false, true, new int[] {data}),
        () -> new Transfer(from, Width.U32).copyTo(to, read.widthBytes(), bytesRead));
  }

  /** The last copy from a buffer may reach past its end, as long as it reads nothing there. */
  private static Op partialRequest(MemorySite site, Place from, int size) {
    Op whole = new Request(site, from);
    return warp -> {
      Value sizes = warp.registers[size];
      if (sizes.shape == Shape.UNIFORM && (int) sizes.base == site.widthBytes()) {
        whole.run(warp);
        return;
      }
      for (int rest = warp.active; rest != 0; rest &= rest - 1) {
        int lane = Integer.numberOfTrailingZeros(rest);
        warp.addresses[lane] = from.generic(warp, lane);
        int bytes = (int) Math.min(site.widthBytes(), Width.U32.extend(sizes.lane(lane)));
        Request.check(warp, site, lane, warp.addresses[lane], bytes);
      }
      if (warp.log != null) {
        warp.log.access(site.index(), warp.active, warp.addresses);
      }
    };
  }

  private static boolean mayPoll(MemorySite site) {
    return Stream.of("volatile", "acquire", "relaxed", "cv", "cg")
        .anyMatch(site.instruction()::has);
  }

  private static Formula atomicFormula(PtxInstruction at) {
    return ArithmeticDecoder.formula(
        ATOMICS.stream().filter(at::has).findFirst().orElseThrow(() -> Decoder.unknown(at)), at);
  }
}
