package dev.warpsweep.capture;

import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Launch;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/**
 * Checks that a sample's runs tell the whole grid's work closely enough, and asks for more of them
 * if not. A run whose work lies on the line between its neighbours' adds no doubt.
 */
final class SampleReview implements Watch {
  private static final double MAX_DOUBT = 0.01;

  private final SamplePlan plan;
  private final List<Launch.Run> runs;
  private final double[] instructionsPerBlock;
  private int run;

  SampleReview(SamplePlan plan) {
    this.plan = plan;
    runs = plan.runs();
    instructionsPerBlock = new double[runs.size()];
  }

  @Override
  public void see(Chunk chunk) {
    for (long block = chunk.firstBlock(); !runs.isEmpty() && block < chunk.endBlock(); block++) {
      while (run + 1 < runs.size() && block >= runs.get(run + 1).firstBlock()) {
        run++;
      }
      Launch.Run own = runs.get(run);
      if (block >= own.firstBlock() + own.warmUpBlocks()) {
        instructionsPerBlock[run] +=
            (double) chunk.runOf(block).blockClass().instructions() / (double) own.countedBlocks();
      }
    }
  }

  @Override
  public void end() {
    if (!runs.isEmpty() && (plan.strata() == 0 ? spread() : doubt()) > MAX_DOUBT) {
      long most = plan.within(Long.MAX_VALUE).strata();
      long more = Math.max(4, 4 * plan.strata());
      throw new Replan(plan.withStrata(plan.strata() < most ? Math.min(more, most) : more));
    }
  }

  private double spread() {
    DoubleSummaryStatistics work = Arrays.stream(instructionsPerBlock).summaryStatistics();
    return work.getMax() / work.getMin() - 1;
  }

  /** The likely error of the total, as a share of it: from curvature, and from scatter. */
  private double doubt() {
    double total = 0;
    double bend = 0;
    double scatter = 0;
    for (int at = 0; at < runs.size(); at++) {
      double blocks = (double) runs.get(at).representedBlocks();
      total += blocks * instructionsPerBlock[at];
      if (at > 0 && at + 1 < runs.size()) {
        double along = (centre(at) - centre(at - 1)) / (centre(at + 1) - centre(at - 1));
        double line =
            instructionsPerBlock[at - 1] * (1 - along) + instructionsPerBlock[at + 1] * along;
        double off = blocks * (instructionsPerBlock[at] - line);
        bend += off;
        scatter += off * off;
      }
    }
    return Math.max(Math.abs(bend) / 3, Math.sqrt(scatter) / 2) / total;
  }

  private double centre(int at) {
    Launch.Run each = runs.get(at);
    return (double) (each.firstBlock() + each.warmUpBlocks()) + (double) each.countedBlocks() / 2;
  }
}
