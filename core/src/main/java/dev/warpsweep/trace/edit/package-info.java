/** A trace as it would be after a change to its kernel, so that a replay can price the change. */
package dev.warpsweep.trace.edit;
