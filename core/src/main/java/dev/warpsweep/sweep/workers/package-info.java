/** Runs tasks. Threads do it here, and the module {@code spark-job} does it on a cluster. */
package dev.warpsweep.sweep.workers;
