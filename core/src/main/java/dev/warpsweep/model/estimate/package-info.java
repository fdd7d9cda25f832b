/** Estimates for a whole launch from the part of it that was replayed. */
package dev.warpsweep.model.estimate;
