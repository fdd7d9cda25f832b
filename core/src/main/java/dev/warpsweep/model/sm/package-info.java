/**
 * Streaming multiprocessors: the dispatch of blocks and clusters, the scheduling of warps,
 * barriers, and the load-store unit and the asynchronous units that send their requests on.
 */
package dev.warpsweep.model.sm;
