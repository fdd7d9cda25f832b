package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.SourceLine;
import java.util.List;

/** An operation that puts requests in the trace: one for each of its sites, every time it runs. */
public abstract class Requester extends MicroOp {
  /** The number of its first site in the trace's code. */
  public int firstSite;

  Requester(int... reads) {
    super(reads);
  }

  public abstract List<Site> sites(SourceLine source);

  @Override
  public boolean isEssential() {
    return true;
  }
}
