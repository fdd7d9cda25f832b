package dev.warpsweep.trace.accelsim;

import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The first pass over a launch: which instruction follows which, and how far the stack reaches. */
final class Survey implements KernelFile.Listener {
  private static final int STACK_ALIGNMENT = 16;

  private final Windows windows;
  private @Nullable Traced last;
  private long lowestLocal = Long.MAX_VALUE;
  private long highestLocal;
  private long textureInstructions;

  Survey(Header header) {
    windows = new Windows(header);
  }

  @Override
  public void instruction(Traced instruction, int mask, long[] addresses) {
    if (last == null) {
      instruction.startsWarp = true;
    } else if (last.successors.add(instruction)) {
      instruction.predecessors++;
    }
    last = instruction;
    textureInstructions += instruction.texture ? 1 : 0;
    for (Site site : instruction.sites) {
      if (site.space() == Space.LOCAL) {
        for (int lanes = windows.lanesOf(site, mask, addresses); lanes != 0; lanes &= lanes - 1) {
          long offset = windows.inSpace(site, addresses[Integer.numberOfTrailingZeros(lanes)]);
          lowestLocal = Math.min(lowestLocal, offset);
          highestLocal = Math.max(highestLocal, offset + site.widthBytes());
        }
      }
    }
  }

  @Override
  public void endWarp(int warp) {
    if (last != null) {
      last.endsWarp = true;
    }
    last = null;
  }

  /** The stack grows down from the top of its window; this is where the used part starts. */
  long stackStart() {
    return Math.min(lowestLocal, highestLocal) & -STACK_ALIGNMENT;
  }

  int localBytes() {
    return (int) (highestLocal - stackStart());
  }

  long textureInstructions() {
    return textureInstructions;
  }

  /** Cuts the code into the longest runs that every warp executes from first to last. */
  static List<List<Traced>> stretches(Collection<Traced> instructions) {
    Set<Traced> followers = new HashSet<>();
    instructions.forEach(instruction -> follower(instruction).ifPresent(followers::add));
    List<List<Traced>> stretches = new ArrayList<>();
    for (Traced first : instructions) {
      if (!followers.contains(first)) {
        first.stretch = stretches.size();
        List<Traced> run = new ArrayList<>();
        for (Optional<Traced> next = Optional.of(first);
            next.isPresent();
            next = follower(next.get())) {
          run.add(next.get());
        }
        stretches.add(run);
      }
    }
    return stretches;
  }

  /** A stretch has one mask, so it also ends where lanes may leave. */
  private static Optional<Traced> follower(Traced instruction) {
    if (instruction.endsWarp || instruction.successors.size() != 1 || instruction.changesLanes()) {
      return Optional.empty();
    }
    return Optional.of(instruction.successors.iterator().next())
        .filter(next -> next.predecessors == 1 && !next.startsWarp);
  }
}
