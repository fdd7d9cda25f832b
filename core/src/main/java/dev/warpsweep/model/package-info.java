/**
 * The replay of a trace on a GPU, and its results. {@link dev.warpsweep.model.Replay} is the way
 * in. The packages below are the parts of a GPU, and each depends only on those that a request
 * reaches after it: {@code sm}, {@code l1}, {@code l2}, {@code dram}.
 */
package dev.warpsweep.model;
