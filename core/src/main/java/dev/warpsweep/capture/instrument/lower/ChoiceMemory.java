package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.capture.instrument.lower.Aligner.Choice;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Remembers each choice under its machine block and the tokens that it depends on, rounded up to a
 * power of two. Lanes whose paths differ only further on then share it. It may forget.
 */
final class ChoiceMemory {
  private static final int SLOT_BITS = 16;
  private static final int FEWEST_TOKENS = 4;
  private static final long MIX = 0x9e3779b97f4a7c15L;

  /** Stands under the start of a longer run of tokens. */
  private static final Choice READ_ON = new Choice(-1, 0, Aligner.EXIT);

  private final long[] keys = new long[1 << SLOT_BITS];
  private final @Nullable Choice[] choices = new Choice[1 << SLOT_BITS];
  private long[] prefixHash = new long[1];
  private long[] powers = {1};
  private int length;

  void follow(int[] tokens) {
    length = tokens.length;
    if (prefixHash.length <= length) {
      prefixHash = new long[2 * length];
      powers = LongStream.iterate(1, power -> power * MIX).limit(prefixHash.length).toArray();
    }
    for (int at = 0; at < length; at++) {
      prefixHash[at + 1] = prefixHash[at] * MIX + (tokens[at] + 1) * 0xbf58476d1ce4e5b9L;
    }
  }

  @Nullable Choice find(int block, int at) {
    for (int count = FEWEST_TOKENS; ; count *= 2) {
      long key = keyOf(block, at, count);
      Choice choice = keys[slotOf(key)] == key ? choices[slotOf(key)] : null;
      if (choice == null || choice.consumed() >= 0) {
        return choice;
      }
    }
  }

  /** Takes a choice that depends on this many tokens from {@code at} on, or on their absence. */
  void keep(int block, int at, int tokensRead, Choice choice) {
    for (int count = FEWEST_TOKENS; ; count *= 2) {
      long key = keyOf(block, at, count);
      boolean enough = count >= tokensRead || at + count > length;
      keys[slotOf(key)] = key;
      choices[slotOf(key)] = enough ? choice : READ_ON;
      if (enough) {
        return;
      }
    }
  }

  private long keyOf(int block, int at, int count) {
    int held = Math.min(count, length - at);
    long hash = prefixHash[at + held] - prefixHash[at] * powers[held];
    return hash + (((long) block << 32) + count + held) * 0x94d049bb133111ebL;
  }

  private static int slotOf(long key) {
    return (int) ((key * MIX) >>> (Long.SIZE - SLOT_BITS));
  }
}
