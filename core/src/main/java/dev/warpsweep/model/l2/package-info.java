/** The crossbar and the L2 slices behind it. */
package dev.warpsweep.model.l2;
