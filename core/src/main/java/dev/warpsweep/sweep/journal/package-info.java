/** Keeps finished replays, so that neither a killed sweep nor a later one repeats them. */
package dev.warpsweep.sweep.journal;
