/**
 * The whole GPU for one launch: it steps the SMs and L2 through time, and spreads them over
 * threads.
 */
package dev.warpsweep.model.chip;
