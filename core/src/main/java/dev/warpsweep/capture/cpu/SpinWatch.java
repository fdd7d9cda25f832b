package dev.warpsweep.capture.cpu;

import dev.warpsweep.isa.ptx.PtxInstruction;

/** Tells when one instruction keeps reading the same value, as a wait for a lock or flag does. */
final class SpinWatch {
  /** Lanes that give way to the rest of their warp come apart from it, so they are slower to. */
  private static final int REPEATS_APART = 16;

  private final PtxInstruction at;
  private long turn = -1;
  private long address;
  private long value;
  private int repeats;

  SpinWatch(PtxInstruction at) {
    this.at = at;
  }

  void note(Warp warp, long newAddress, long newValue) {
    boolean same = turn == warp.block.turn && address == newAddress && value == newValue;
    repeats = same ? repeats + 1 : 0;
    turn = warp.block.turn;
    address = newAddress;
    value = newValue;
    if (repeats >= (warp.active == warp.alive ? 1 : REPEATS_APART)) {
      repeats = 0;
      warp.spin(at);
    }
  }
}
