/**
 * Reads a workload file into {@link dev.warpsweep.workload.Variant}s: for each combination of its
 * parameters, the source to compile, the buffers with their contents, and the launches.
 */
package dev.warpsweep.workload;
