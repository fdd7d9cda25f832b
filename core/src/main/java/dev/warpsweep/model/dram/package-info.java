/** The timing of the DRAM behind an L2 slice. */
package dev.warpsweep.model.dram;
