/** Imports the traces of Accel-Sim. */
package dev.warpsweep.trace.accelsim;
