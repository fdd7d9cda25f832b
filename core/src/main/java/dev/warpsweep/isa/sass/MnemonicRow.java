package dev.warpsweep.isa.sass;

import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Space;
import org.jspecify.annotations.Nullable;

/** One row of {@link Mnemonic}'s table while it is being written. */
final class MnemonicRow {
  Throughput throughput = Throughput.ISSUE_ONLY;
  Latency latency = Latency.FIXED;
  Wait waitKind = Wait.NONE;
  @Nullable Feature feature;
  int flops;
  boolean branches;
  @Nullable Space space;
  @Nullable Access access;

  private MnemonicRow() {}

  /** Takes its issue slot and no pipe. */
  static MnemonicRow issue() {
    return new MnemonicRow();
  }

  static MnemonicRow on(Throughput throughput) {
    MnemonicRow row = new MnemonicRow();
    row.throughput = throughput;
    return row;
  }

  static MnemonicRow logic() {
    return on(Throughput.LOGIC);
  }

  static MnemonicRow uniform() {
    return on(Throughput.UNIFORM);
  }

  static MnemonicRow special() {
    return on(Throughput.SPECIAL).latency(Latency.QUEUED);
  }

  static MnemonicRow branch() {
    MnemonicRow row = new MnemonicRow();
    row.branches = true;
    return row;
  }

  static MnemonicRow memory(Space space, Access access) {
    return issue().latency(Latency.MEMORY).accesses(space, access);
  }

  /** Accesses whichever space its address lies in. */
  static MnemonicRow generic(Access access) {
    return issue().latency(Latency.MEMORY).accesses(null, access);
  }

  MnemonicRow accesses(@Nullable Space where, Access how) {
    space = where;
    access = how;
    return this;
  }

  /** Floating-point operations for each lane, or for each multiply-add of a matrix product. */
  MnemonicRow flops(int count) {
    flops = count;
    return this;
  }

  MnemonicRow latency(Latency kind) {
    latency = kind;
    return this;
  }

  MnemonicRow waits(Wait kind) {
    waitKind = kind;
    return this;
  }

  MnemonicRow needs(Feature hardware) {
    feature = hardware;
    return this;
  }
}
