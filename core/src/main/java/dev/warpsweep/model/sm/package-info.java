/**
 * Streaming multiprocessors: the dispatch of blocks, the scheduling of warps, barriers, and the
 * load-store unit that sends their requests on.
 */
package dev.warpsweep.model.sm;
