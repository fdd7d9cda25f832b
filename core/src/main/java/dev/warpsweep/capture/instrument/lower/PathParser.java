package dev.warpsweep.capture.instrument.lower;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import java.util.Arrays;

/**
 * Finds the way through the machine code whose runs carry out exactly the landmarks that a lane
 * logged. It searches in depth over places: a run, and how many landmarks lie behind the lane.
 */
final class PathParser {
  // What is known of a place, if not the one way on from it.
  private static final int UNSEEN = -2;
  private static final int OPEN = -3;
  private static final int DEAD_END = -4;
  private static final int AMBIGUOUS = -5;

  private final MachineFlow machine;
  private final Landmarks landmarks;
  private final IntArrayList logged;
  private final LongIntHashMap wayOn = new LongIntHashMap();

  private PathParser(MachineFlow machine, Landmarks landmarks, IntArrayList logged) {
    this.machine = machine;
    this.landmarks = landmarks;
    this.logged = logged;
  }

  /** The lane's runs in order, if there is exactly one such way. */
  static int[] parse(MachineFlow machine, Landmarks landmarks, IntArrayList logged) {
    PathParser parser = new PathParser(machine, landmarks, logged);
    parser.search();
    IntArrayList runs = new IntArrayList();
    for (int run = 0, behind = 0; run != MachineFlow.EXIT; ) {
      int next = parser.wayOn.get(place(run, behind));
      NotLowerable.unless(next != DEAD_END, "no way through the machine code fits a lane's path");
      NotLowerable.unless(next != AMBIGUOUS, "a lane's path does not tell which way a branch went");
      runs.add(run);
      behind += landmarks.of(run).length;
      run = next;
    }
    return runs.toArray();
  }

  /** It keeps a stack of its own, as a path may be millions of runs long. */
  private void search() {
    LongArrayList stack = LongArrayList.from(place(0, 0));
    while (!stack.isEmpty()) {
      long place = stack.get(stack.size() - 1);
      int run = (int) (place >> Integer.SIZE);
      int behind = (int) place;
      int outcome =
          fits(run, behind) ? choose(run, behind + landmarks.of(run).length, stack) : DEAD_END;
      wayOn.put(place, outcome);
      if (outcome != OPEN) {
        stack.removeLast();
      }
    }
  }

  /** Returns {@link #OPEN} if it has put a place on the stack that must be searched first. */
  private int choose(int run, int behind, LongArrayList stack) {
    int choice = DEAD_END;
    for (int way : machine.ways(run)) {
      int known =
          way != MachineFlow.EXIT
              ? wayOn.getOrDefault(place(way, behind), UNSEEN)
              : behind == logged.size() ? way : DEAD_END;
      NotLowerable.unless(known != OPEN, "nothing in the log counts a loop's trips");
      if (known == UNSEEN) {
        stack.add(place(way, behind));
        return OPEN;
      } else if (known != DEAD_END && machine.choosesCopy(run) && landmarks.countsEveryLoop()) {
        return way;
      } else if (known != DEAD_END) {
        choice = choice == DEAD_END ? way : AMBIGUOUS;
      }
    }
    return choice;
  }

  /** Whether a run's landmarks are the next that were logged. Within a run they have no order. */
  private boolean fits(int run, int behind) {
    int[] wanted = landmarks.of(run);
    if (behind + wanted.length > logged.size()) {
      return false;
    }
    int[] found = Arrays.copyOfRange(logged.buffer, behind, behind + wanted.length);
    Arrays.sort(found);
    return Arrays.equals(found, wanted);
  }

  private static long place(int run, int behind) {
    return ((long) run << Integer.SIZE) | behind;
  }
}
