/** Measures the speed and memory of warpsweep for {@code bin/benchmark}. */
package dev.warpsweep.benchmark;
