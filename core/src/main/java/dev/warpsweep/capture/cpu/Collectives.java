package dev.warpsweep.capture.cpu;

import dev.warpsweep.isa.ptx.Grouping;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Decodes the instructions in which the lanes of a warp exchange values. */
final class Collectives {
  /** The result of one lane, given the lanes that take part with it. */
  private interface Rule {
    long apply(Warp warp, int lane, int members);
  }

  private final Emitter out;

  Collectives(Emitter out) {
    this.out = out;
  }

  void decode(PtxInstruction at) {
    int members =
        at.has("sync") ? out.in(at, at.operands().size() - 1, PtxType.B32) : out.literal(-1);
    List<Rule> rules = new ArrayList<>();
    int[] inputs = {};
    if (at.is("activemask")) {
      rules.add((warp, lane, group) -> group);
    } else if (at.is("elect")) {
      rules.add((warp, lane, group) -> Integer.numberOfTrailingZeros(group));
      rules.add((warp, lane, group) -> Integer.numberOfTrailingZeros(group) == lane ? 1 : 0);
    } else {
      int value = out.in(at, 1, at.is("vote") ? PtxType.PRED : at.type(0));
      inputs = new int[] {value};
      switch (at.opcode()) {
        case "shfl" -> {
          shuffle(at, value, members);
          return;
        }
        case "vote" -> rules.add(vote(at, value));
        case "match" -> match(at, value, rules);
        default -> rules.add(reduction(at, value));
      }
    }
    int[] results = out.outs(at, at.operand(0).elements());
    // The second result is written first: it is a predicate, and so cannot be an input.
    for (int i = Math.min(results.length, rules.size()) - 1; i >= 0; i--) {
      boolean perLane = at.is("elect") || at.has("any") && at.is("match");
      emit(at, results[i], Emitter.concat(inputs, members), members, rules.get(i), perLane);
    }
  }

  void log(Grouping grouping) {
    int register = out.in(grouping.instruction(), grouping.operand(), grouping.operand().type());
    Op op =
        warp -> {
          if (warp.log != null) {
            Arrays.setAll(warp.addresses, warp.registers[register]::lane);
            warp.log.group(grouping, warp.active, warp.addresses);
          }
        };
    out.addEssential(new int[] {register}, () -> op);
  }

  private void emit(
      PtxInstruction at, int result, int[] reads, int members, Rule rule, boolean perLane) {
    boolean named = at.has("sync");
    Op op =
        warp -> {
          if (named) {
            warp.partners.check(at, members);
          }
          Value group = warp.registers[members];
          if (group.shape == Shape.UNIFORM && !perLane) {
            warp.set(
                result,
                rule.apply(warp, warp.firstLane(), (int) group.base & warp.active),
                Shape.UNIFORM);
            return;
          }
          for (int lane = 0; lane < Shape.LANES; lane++) {
            warp.scratch.offsets[lane] =
                rule.apply(warp, lane, (int) group.lane(lane) & warp.active);
          }
          warp.setLanes(result, warp.scratch);
        };
    out.add(new int[] {result}, reads, () -> op);
  }

  private void shuffle(PtxInstruction at, int value, int members) {
    int[] results = out.outs(at, at.operand(0).elements());
    String mode = Stream.of("up", "down", "bfly").filter(at::has).findFirst().orElse("idx");
    int lane = out.registers.of(new Registers.Special("%laneid"));
    int[] inputs = {lane, out.in(at, 2, PtxType.B32), out.in(at, 3, PtxType.B32)};
    int source =
        out.calculate(
            Formula.of("shfl " + mode, Width.U32, sourceLane(mode)), Integer.SIZE, inputs);
    Op op =
        warp -> {
          warp.partners.check(at, members);
          Value data = warp.registers[value];
          Value from = warp.registers[source];
          for (int to = 0; to < Shape.LANES; to++) {
            warp.scratch.offsets[to] = data.lane((int) from.lane(to) & Shape.LANES - 1);
          }
          warp.setLanes(results[0], warp.scratch);
        };
    out.add(new int[] {results[0]}, new int[] {value, source, members}, () -> op);
    if (results.length > 1) {
      out.assign(
          results[1],
          IntegerFormulas.comparison("lt", PtxType.U32),
          source,
          out.literal(Shape.LANES));
    }
  }

  /** The lane to read, or 32 more than a lane's own if that is out of range. */
  private static Formula.Lane sourceLane(String mode) {
    return (lane, b, c) -> {
      long segment = c >> 8 & 31;
      long bound = lane & segment | c & 31 & ~segment;
      long source =
          switch (mode) {
            case "up" -> lane - (b & 31);
            case "down" -> lane + (b & 31);
            case "bfly" -> lane ^ b & 31;
            default -> lane & segment | b & 31 & ~segment;
          };
      return (mode.equals("up") ? source >= bound : source <= bound) ? source : lane + Shape.LANES;
    };
  }

  private static Rule vote(PtxInstruction at, int predicate) {
    boolean ballot = at.has("ballot");
    boolean any = at.has("any");
    boolean uniform = at.has("uni");
    return (warp, lane, members) -> {
      int votes = warp.registers[predicate].trueLanes() & members;
      boolean holds = any ? votes != 0 : votes == members || (uniform && votes == 0);
      return ballot ? votes : holds ? 1 : 0;
    };
  }

  private static void match(PtxInstruction at, int value, List<Rule> rules) {
    Width width = Width.of(at.type(0));
    Rule peers =
        (warp, lane, members) -> {
          Value data = warp.registers[value];
          int same = 0;
          for (int other = 0; other < Shape.LANES; other++) {
            same |= width.extend(data.lane(other) ^ data.lane(lane)) == 0 ? 1 << other : 0;
          }
          return same & members;
        };
    if (at.has("any")) {
      rules.add(peers);
    } else {
      rules.add((warp, lane, members) -> peers.apply(warp, lane, members) == members ? members : 0);
      rules.add((warp, lane, members) -> peers.apply(warp, lane, members) == members ? 1 : 0);
    }
  }

  private static Rule reduction(PtxInstruction at, int value) {
    String operation =
        Stream.of("add", "min", "max", "and", "or", "xor")
            .filter(at::has)
            .findFirst()
            .orElseThrow(() -> Decoder.unknown(at));
    Formula formula = ArithmeticDecoder.formula(operation, at);
    return (warp, lane, members) -> {
      Value data = warp.registers[value];
      long total = data.lane(Integer.numberOfTrailingZeros(members) % Shape.LANES);
      for (int rest = members & members - 1; rest != 0; rest &= rest - 1) {
        total = formula.apply(total, data.lane(Integer.numberOfTrailingZeros(rest)), 0);
      }
      return total;
    };
  }
}
