package dev.warpsweep.trace;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A warp's way through the code: its steps in order, with the loops among them. A step is a stretch
 * and the lanes that run it. Only the trace's own packages use this class.
 *
 * <p>A route is an array of words. A step is one word, and a loop follows its body:
 *
 * <pre>step, step, ..., end of loop, trips, a stride for each request in the body</pre>
 *
 * So a recorder makes a loop by appending to its first trip, and two pieces of a route have the
 * same steps and inner loops just if they have the same words.
 */
public final class Route {
  /** The words of a loop before its strides. */
  static final int LOOP_WORDS = 2;

  final Code code;
  final long[] words;
  private final List<Loop> loops = new ArrayList<>();
  private final int steps;
  private final int requests;
  private final long instructions;

  /** For the word of each step, the innermost loop around it. Empty if there are no loops. */
  private final @Nullable Loop[] innermost;

  /** The sites on the way, each once, in the order first met. A site's place here is its slot. */
  final int[] sites;

  /** For each site of the code, its slot or -1. */
  final int[] slots;

  /** A loop. Its steps and requests are numbered as they stand in the route, each once. */
  public final class Loop {
    final int end;
    final int firstRequest;
    private final int firstStep;
    private final int endStep;
    @Nullable Loop outer;

    /** How often its body runs, with all the loops around it. */
    long times;

    private Loop(int end, int firstRequest, int firstStep, int endStep) {
      this.end = end;
      this.firstRequest = firstRequest;
      this.firstStep = firstStep;
      this.endStep = endStep;
    }

    public int firstStep() {
      return firstStep;
    }

    public int endStep() {
      return endStep;
    }

    public long trips() {
      return words[end + 1];
    }

    /** For each request in the body, how far it moves on each trip. */
    public long[] strides() {
      return Arrays.copyOfRange(words, end + LOOP_WORDS, nextWord());
    }

    long stride(int request) {
      return words[end + LOOP_WORDS + request - firstRequest];
    }

    int firstWord() {
      return end - bodyWords(words[end]);
    }

    int nextWord() {
      return next(words, end);
    }
  }

  /** Takes over the words, and throws an unchecked exception unless they are a route. */
  Route(Code code, long[] words) {
    this.code = code;
    this.words = words;
    slots = new int[code.siteCount()];
    Arrays.fill(slots, -1);
    IntArrayList met = new IntArrayList();
    int stepCount = 0;
    int requestCount = 0;
    boolean looped = false;
    for (int at = 0; at < words.length; at = next(words, at)) {
      looped |= words[at] < 0;
      if (words[at] >= 0) {
        int first = code.firstSite(stretchOf(words[at]));
        int end = code.firstSite(stretchOf(words[at]) + 1);
        for (int site = first; site < end && slots[site] < 0; site++) {
          slots[site] = met.size();
          met.add(site);
        }
        stepCount++;
        requestCount = Math.addExact(requestCount, end - first);
      }
    }
    sites = met.toArray();
    steps = stepCount;
    requests = requestCount;
    innermost = new Loop[looped ? words.length : 0];
    if (looped) {
      findLoops();
    }
    long sum = 0;
    for (int at = 0; at < words.length; at = next(words, at)) {
      if (words[at] >= 0) {
        long each = code.instructions(stretchOf(words[at]));
        sum = Math.addExact(sum, Math.multiplyExact(timesAt(at), each));
      }
    }
    instructions = sum;
  }

  /** A route that runs each of some stretches once, with no lanes. */
  static Route outline(Code code, Collection<Integer> stretches) {
    return new Route(code, stretches.stream().mapToLong(each -> stepWord(each, 0)).toArray());
  }

  private void findLoops() {
    int[] stepAt = new int[words.length];
    int[] requestAt = new int[words.length];
    Arrays.fill(stepAt, -1);
    Deque<Loop> outermost = new ArrayDeque<>();
    for (int at = 0, step = 0, request = 0; at < words.length; at = next(words, at)) {
      if (words[at] >= 0) {
        stepAt[at] = step++;
        requestAt[at] = request;
        request += code.siteCount(stretchOf(words[at]));
        continue;
      }
      int first = at - bodyWords(words[at]);
      Loop loop = new Loop(at, requestAt[first], stepAt[first], step);
      require(stepAt[first] >= 0 && loop.trips() > 1);
      require(request - loop.firstRequest == bodyRequests(words[at]));
      while (!outermost.isEmpty() && outermost.element().end > first) {
        require(outermost.element().firstWord() >= first);
        outermost.pop().outer = loop;
      }
      outermost.push(loop);
      loops.add(loop);
    }
    // An outer loop ends later than those in it, so this meets it first.
    for (int index = loops.size() - 1; index >= 0; index--) {
      Loop loop = loops.get(index);
      loop.times = Math.multiplyExact(loop.trips(), loop.outer == null ? 1 : loop.outer.times);
      Arrays.fill(innermost, loop.firstWord(), loop.end, loop);
    }
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new IllegalArgumentException("a loop that does not fit its body");
    }
  }

  /** The steps as they stand in the route, with each loop's body once. */
  public int steps() {
    return steps;
  }

  /** The requests as they stand in the route, empty ones included. */
  public int requests() {
    return requests;
  }

  /** In the order of their ends, so an inner loop comes before the one around it. */
  public List<Loop> loops() {
    return loops;
  }

  /** The sites on the way, each once, in the order first met. A warp has an origin for each. */
  public int[] sites() {
    return sites;
  }

  /** The site of each request. */
  public int[] requestSites() {
    int[] all = new int[requests];
    for (int at = 0, request = 0; at < words.length; at = next(words, at)) {
      if (words[at] >= 0) {
        int stretch = stretchOf(words[at]);
        for (int site = code.firstSite(stretch); site < code.firstSite(stretch + 1); site++) {
          all[request++] = site;
        }
      }
    }
    return all;
  }

  public void forEachStep(Script.StepVisitor visitor) {
    for (int at = 0; at < words.length; at = next(words, at)) {
      if (words[at] >= 0) {
        visitor.step(stretchOf(words[at]), (int) words[at], timesAt(at));
      }
    }
  }

  long instructions() {
    return instructions;
  }

  /** The innermost loop around the step at a word. */
  @Nullable Loop loopAt(int word) {
    return innermost.length == 0 ? null : innermost[word];
  }

  long timesAt(int word) {
    Loop loop = loopAt(word);
    return loop == null ? 1 : loop.times;
  }

  /** Where the step or the outermost loop that starts at a word ends. */
  int endOfItem(int word) {
    int end = word + 1;
    for (Loop loop = loopAt(word); loop != null; loop = loop.outer) {
      end = loop.nextWord();
    }
    return end;
  }

  static long stepWord(int stretch, int mask) {
    return ((long) stretch << Integer.SIZE) | Integer.toUnsignedLong(mask);
  }

  static int stretchOf(long stepWord) {
    return (int) (stepWord >> Integer.SIZE);
  }

  /** The word that ends a loop's body. Unlike a step's, it is negative. */
  static long loopWord(int bodyWords, int bodyRequests) {
    return ~(((long) bodyWords << Integer.SIZE) | bodyRequests);
  }

  static int bodyWords(long loopWord) {
    return (int) (~loopWord >> Integer.SIZE);
  }

  static int bodyRequests(long loopWord) {
    return (int) ~loopWord & Integer.MAX_VALUE;
  }

  /** The place of the step or end of a loop that follows the one at {@code at}. */
  static int next(long[] words, int at) {
    return words[at] >= 0
        ? at + 1
        : Objects.checkIndex(at + LOOP_WORDS + bodyRequests(words[at]), words.length + 1);
  }

  @Override
  public boolean equals(Object other) {
    return this == other || (other instanceof Route route && Arrays.equals(words, route.words));
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(words);
  }

  /** Puts a stored route together. A loop is given after the last step of its body. */
  public static final class Builder {
    private final Code code;
    private final IntArrayList wordOfStep = new IntArrayList();
    private final IntArrayList requestOfStep = new IntArrayList();
    private long[] words = new long[16];
    private int size;
    private int requests;

    public Builder(Code code) {
      this.code = code;
    }

    public void step(int stretch, int mask) {
      wordOfStep.add(size);
      requestOfStep.add(requests);
      requests = Math.addExact(requests, code.siteCount(stretch));
      add(stepWord(stretch, mask));
    }

    /** Takes the loop's strides from {@code from} on, and returns the place after them. */
    public int loop(int firstStep, long trips, long[] strides, int from) {
      Objects.checkIndex(firstStep, wordOfStep.size());
      int count = requests - requestOfStep.get(firstStep);
      add(loopWord(size - wordOfStep.get(firstStep), count));
      add(trips);
      for (int request = 0; request < count; request++) {
        add(strides[from + request]);
      }
      return from + count;
    }

    /** Returns the route, and starts another. */
    public Route build() {
      Route route = new Route(code, Arrays.copyOf(words, size));
      wordOfStep.clear();
      requestOfStep.clear();
      size = 0;
      requests = 0;
      return route;
    }

    private void add(long word) {
      if (size == words.length) {
        words = Arrays.copyOf(words, 2 * size);
      }
      words[size++] = word;
    }
  }
}
