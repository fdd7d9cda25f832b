/** Chooses the operations of a kernel that must run, and arranges them in stretches and loops. */
package dev.warpsweep.capture.execute.slice;
