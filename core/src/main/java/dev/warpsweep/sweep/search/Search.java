package dev.warpsweep.sweep.search;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Chooses which variants of one space to try, a batch at a time, by Bayesian optimisation. Each GPU
 * has a model of its times, and the GPUs take turns to pick the variant that might be fastest on
 * them. The choice depends on the seed and the times alone.
 */
public final class Search {
  /** Enough for a space of a few thousand variants; docs/tuning.md has the evidence. */
  public static final int DEFAULT_TRIES = 100;

  private static final int FIRST_BATCH = 12;
  private static final int LEAST_BATCH = 4;

  /** Later batches are this share of what was tried, so a long search keeps many cores busy. */
  private static final double BATCH_SHARE = 0.08;

  /** Fitting takes time in the cube of the points, so a model learns from no more than these. */
  private static final int MOST_POINTS = 256;

  /** How many standard deviations of doubt count in a variant's favour. */
  private static final double OPTIMISM = 1.5;

  /** Scores spread out times that are within about this share of the best. */
  private static final double NEAR_BEST = 0.3;

  private final int[][] points;
  private final List<BitSet> wanted;
  private final List<GaussianProcess> models = new ArrayList<>();
  private final List<Integer> randomOrder;
  private final List<Integer> tried = new ArrayList<>();
  private final BitSet untried = new BitSet();
  private int nextGpu;

  /** The time of a variant that was tried on a GPU; infinite if it is no answer there. */
  public interface Times {
    double of(int gpu, int variant);
  }

  /**
   * Numbers the variants as the list does.
   *
   * @param variants the values of each one's parameters
   * @param wanted for each GPU, the variants that are in its space
   */
  public Search(List<Map<String, String>> variants, List<BitSet> wanted, long seed) {
    this.wanted = wanted;
    Map<String, Axis> axes = new LinkedHashMap<>();
    for (String name : variants.get(0).keySet()) {
      axes.put(
          name, new Axis(variants.stream().map(params -> params.get(name)).distinct().toList()));
    }
    axes.values().removeIf(axis -> axis.size() < 2);
    points =
        variants.stream()
            .map(
                params ->
                    axes.entrySet().stream()
                        .mapToInt(
                            axis ->
                                axis.getValue()
                                    .indexOf(Objects.requireNonNull(params.get(axis.getKey()))))
                        .toArray())
            .toArray(int[][]::new);
    wanted.forEach(unused -> models.add(new GaussianProcess(List.copyOf(axes.values()))));
    wanted.forEach(untried::or);
    randomOrder = new ArrayList<>(untried.stream().boxed().toList());
    Collections.shuffle(randomOrder, new Random(new SplittableRandom(seed).nextLong()));
  }

  /**
   * The next batch, which is empty once {@code tries} variants or all have been tried. A search
   * with more tries begins as one with fewer does.
   *
   * @param times must know every variant of the earlier batches
   */
  public List<Integer> next(int tries, Times times) {
    int known = tried.size();
    int size = known == 0 ? FIRST_BATCH : Math.max(LEAST_BATCH, (int) (BATCH_SHARE * known));
    if (tries >= randomOrder.size()) {
      // There is nothing to choose.
      untried.stream().boxed().toList().forEach(this::take);
    }
    int turns = Math.min(size, wanted.size());
    for (int turn = 0; turn < turns; turn++) {
      int end = Math.min(tries, known + size * (turn + 1) / turns);

      pick(nextGpu, known, end, times);
      nextGpu = (nextGpu + 1) % wanted.size();
    }
    // Where the GPUs whose turn it was have nothing left, others may.
    if (tried.size() == known && known < tries && !untried.isEmpty()) {
      return next(tries, times);
    }
    return List.copyOf(tried.subList(known, tried.size()));
  }

  /**
   * Picks for one GPU until {@code end} variants are taken, of which the first are {@code known}.
   */
  private void pick(int gpu, int known, int end, Times times) {
    BitSet open = (BitSet) untried.clone();
    open.and(wanted.get(gpu));
    if (open.isEmpty() || tried.size() >= end) {
      return;
    }
    List<Integer> seen =
        informative(
            tried.subList(0, known).stream().filter(wanted.get(gpu)::get).toList(),
            variant -> times.of(gpu, variant));
    double[] scores =
        scores(seen.stream().mapToDouble(variant -> times.of(gpu, variant)).toArray());
    if (scores.length == 0) {
      randomOrder.stream().filter(open::get).limit(end - tried.size()).forEach(this::take);
      return;
    }
    GaussianProcess.Forecast forecast =
        models
            .get(gpu)
            .forecast(
                seen.stream().map(variant -> points[variant]).toArray(int[][]::new),
                scores,
                points);
    tried.subList(known, tried.size()).forEach(forecast::assumeKnown);
    Comparator<Integer> byPromise =
        Comparator.comparingDouble(
            variant -> forecast.means[variant] - OPTIMISM * Math.sqrt(forecast.variances[variant]));
    while (tried.size() < end && !open.isEmpty()) {
      int best = open.stream().boxed().min(byPromise).orElseThrow();
      take(best);
      open.clear(best);
      forecast.assumeKnown(best);
    }
  }

  private void take(int variant) {
    tried.add(variant);
    untried.clear(variant);
  }

  /** All of them; or of many, the fastest and as many more from across the rest. */
  private static List<Integer> informative(List<Integer> variants, ToDoubleFunction<Integer> time) {
    if (variants.size() <= MOST_POINTS) {
      return variants;
    }
    List<Integer> sorted = variants.stream().sorted(Comparator.comparingDouble(time)).toList();
    int half = MOST_POINTS / 2;
    return IntStream.range(0, MOST_POINTS)
        .mapToObj(
            at -> sorted.get(at < half ? at : half + (at - half) * (sorted.size() - half) / half))
        .toList();
  }

  /**
   * Scores with a mean of 0 and a variance of 1, or none if the times tell no variant from another.
   */
  private static double[] scores(double[] times) {
    double best = DoubleStream.of(times).min().orElse(0);
    double worst = DoubleStream.of(times).filter(Double::isFinite).max().orElse(0);
    if (!Double.isFinite(best) || DoubleStream.of(times).allMatch(time -> time == best)) {
      return new double[0];
    }
    // A variant that fails counts as a little slower than the slowest.
    double[] scores =
        DoubleStream.of(times)
            .map(
                time ->
                    StrictMath.log(NEAR_BEST + StrictMath.log(Math.min(time, 1.1 * worst) / best)))
            .toArray();
    double mean = sum(scores, score -> score) / scores.length;
    double deviation =
        Math.sqrt(sum(scores, score -> (score - mean) * (score - mean)) / scores.length);
    return DoubleStream.of(scores).map(score -> (score - mean) / deviation).toArray();
  }

  /** In order, since releases of Java differ in how a stream rounds its sum. */
  private static double sum(double[] values, DoubleUnaryOperator term) {
    return DoubleStream.of(values).map(term).reduce(0, Double::sum);
  }
}
