/** Writes a first workload file for a kernel, as {@code warpsweep init} does. */
package dev.warpsweep.workload.draft;
