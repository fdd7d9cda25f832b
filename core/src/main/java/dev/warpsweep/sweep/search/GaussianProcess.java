package dev.warpsweep.sweep.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.decomposition.TriangularSolver_DDRM;
import org.ejml.dense.row.decomposition.chol.CholeskyDecompositionInner_DDRM;

/**
 * Predicts a score for every point of a space, with its doubt, from the scores of a few. A point is
 * an index on each axis.
 *
 * <p>Two points are correlated by a product over the axes of exp(-trend * distance^2 - jump), where
 * the jump counts only if they differ on that axis. The trend is for smooth changes, such as a
 * larger tile; the jump for values unlike their neighbours, such as a block of 48 threads. Both are
 * fitted for each axis. {@link StrictMath} keeps the outcome the same on any machine.
 */
final class GaussianProcess {
  // Where the logarithms of the weights are expected to lie, and how widely.
  private static final double LOG_TREND = -0.5;
  private static final double LOG_JUMP = -3;
  private static final double LOG_NOISE = -4;
  private static final double PRIOR_VARIANCE = 1;
  private static final int FITTING_STEPS = 8;

  private final List<Axis> axes;

  /**
   * The trend and the jump of each axis, and last the noise. Each fit goes on from the one before.
   */
  private final double[] logWeights;

  /** For each axis, the correlation of values that are so many steps apart. */
  private final double[][] correlations;

  GaussianProcess(List<Axis> axes) {
    this.axes = axes;
    logWeights = new double[2 * axes.size() + 1];
    Arrays.setAll(logWeights, this::prior);
    correlations = new double[axes.size()][];
  }

  /** What the model expects of each candidate. */
  final class Forecast {
    final double[] means;
    final double[] variances;
    private final int[][] candidates;

    /** A row for each point known so far: how much of each candidate's doubt it takes away. */
    private final List<double[]> explained = new ArrayList<>();

    private Forecast(int[][] candidates, int[][] points, double[] scores) {
      this.candidates = candidates;
      means = new double[candidates.length];
      variances = new double[candidates.length];
      Arrays.fill(variances, 1);
      DMatrixRMaj inverse = inverseFactor(covariances(points, points));
      DMatrixRMaj rows = CommonOps_DDRM.mult(inverse, covariances(points, candidates), null);
      DMatrixRMaj weights = CommonOps_DDRM.mult(inverse, new DMatrixRMaj(scores), null);
      CommonOps_DDRM.multTransA(rows, weights, DMatrixRMaj.wrap(means.length, 1, means));
      for (int row = 0; row < points.length; row++) {
        explain(Arrays.copyOfRange(rows.data, row * means.length, (row + 1) * means.length));
      }
    }

    /** Takes a candidate's score as known to be its mean, so that the next pick looks elsewhere. */
    void assumeKnown(int candidate) {
      double[] row = covariances(new int[][] {candidates[candidate]}, candidates).data;
      for (double[] earlier : explained) {
        double shared = earlier[candidate];
        for (int index = 0; index < row.length; index++) {
          row[index] -= shared * earlier[index];
        }
      }
      double deviation = Math.sqrt(variances[candidate] + noise());
      Arrays.setAll(row, index -> row[index] / deviation);
      explain(row);
    }

    private void explain(double[] row) {
      explained.add(row);
      Arrays.setAll(variances, index -> Math.max(0, variances[index] - row[index] * row[index]));
    }
  }

  /** {@code scores} have a mean of 0 and a variance of about 1. */
  Forecast forecast(int[][] points, double[] scores, int[][] candidates) {
    // Steps follow only the sign of the slope, and halve when they overshoot.
    double[] steps = new double[logWeights.length];
    Arrays.fill(steps, 0.3);
    for (int round = 0; round < FITTING_STEPS; round++) {
      double[] slopes = slopes(points, scores);
      for (int weight = 0; weight < steps.length; weight++) {
        if (slopes[weight] * steps[weight] < 0) {
          steps[weight] /= round == 0 ? -1 : -2;
        }
        logWeights[weight] += steps[weight];
      }
    }
    tabulate();
    return new Forecast(candidates, points, scores);
  }

  /** Of the logarithm of the weights' posterior probability, by each of {@link #logWeights}. */
  private double[] slopes(int[][] points, double[] scores) {
    tabulate();
    DMatrixRMaj covariances = covariances(points, points);
    DMatrixRMaj factor = inverseFactor(covariances);
    DMatrixRMaj inverse = CommonOps_DDRM.multTransA(factor, factor, null);
    double[] pulls = CommonOps_DDRM.mult(inverse, new DMatrixRMaj(scores), null).data;
    double[] sums = new double[logWeights.length];
    for (int i = 0; i < points.length; i++) {
      sums[sums.length - 1] += (pulls[i] * pulls[i] - inverse.get(i, i)) / 2;
      for (int j = 0; j < i; j++) {
        double slope = (pulls[i] * pulls[j] - inverse.get(i, j)) * covariances.get(i, j);
        for (int axis = 0; axis < axes.size(); axis++) {
          int steps = Math.abs(points[i][axis] - points[j][axis]);
          sums[2 * axis] -= slope * axes.get(axis).squaredDistance(steps);
          sums[2 * axis + 1] -= slope * Math.min(1, steps);
        }
      }
    }
    Arrays.setAll(
        sums,
        weight ->
            sums[weight] * StrictMath.exp(logWeights[weight])
                - (logWeights[weight] - prior(weight)) / PRIOR_VARIANCE);
    return sums;
  }

  private double prior(int weight) {
    return weight == 2 * axes.size() ? LOG_NOISE : weight % 2 == 0 ? LOG_TREND : LOG_JUMP;
  }

  private double noise() {
    return StrictMath.exp(logWeights[logWeights.length - 1]);
  }

  private void tabulate() {
    for (int index = 0; index < axes.size(); index++) {
      Axis axis = axes.get(index);
      double trend = StrictMath.exp(logWeights[2 * index]);
      double jump = StrictMath.exp(logWeights[2 * index + 1]);
      correlations[index] =
          IntStream.range(0, axis.size())
              .mapToDouble(
                  steps ->
                      StrictMath.exp(
                          -trend * axis.squaredDistance(steps) - jump * Math.min(1, steps)))
              .toArray();
    }
  }

  private DMatrixRMaj covariances(int[][] rows, int[][] columns) {
    DMatrixRMaj matrix = new DMatrixRMaj(rows.length, columns.length);
    int at = 0;
    for (int[] row : rows) {
      for (int[] column : columns) {
        double product = 1;
        for (int axis = 0; axis < row.length; axis++) {
          product *= correlations[axis][Math.abs(row[axis] - column[axis])];
        }
        matrix.data[at++] = product;
      }
    }
    return matrix;
  }

  /** The inverse of the Cholesky factor of these covariances with the noise added. */
  private DMatrixRMaj inverseFactor(DMatrixRMaj covariances) {
    DMatrixRMaj noisy = covariances.copy();
    for (int index = 0; index < noisy.numRows; index++) {
      noisy.add(index, index, noise());
    }
    CholeskyDecompositionInner_DDRM cholesky = new CholeskyDecompositionInner_DDRM(true);
    if (!cholesky.decompose(noisy)) {
      throw new IllegalStateException("covariances with noise must be positive definite");
    }
    DMatrixRMaj factor = cholesky.getT(null);
    TriangularSolver_DDRM.invertLower(factor.data, factor.numRows);
    return factor;
  }
}
