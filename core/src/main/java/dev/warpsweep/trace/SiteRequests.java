package dev.warpsweep.trace;

/** The requests that a warp makes at the sites of one pass through an instruction or a stretch. */
public interface SiteRequests {
  /** The lanes of the request at a site. It may be empty. */
  LanePattern pattern(int site);

  /** The address of that request's first active lane. */
  long base(int site);
}
